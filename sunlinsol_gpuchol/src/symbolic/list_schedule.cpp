#include "symbolic/list_schedule.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace sungpu::symbolic {
namespace {

// Lists are linked through arrays, since a vector for each cell would cost most of the time.
class Scheduler {
 public:
  Scheduler(const std::vector<Update>& updates, int cells)
      : updates_(updates),
        cells_(cells),
        awaited_(updates.size(), kOperands),
        next_ready_(updates.size()) {
    next_reading_.reserve(kOperands * updates.size());
    for (const Update& update : updates) {
      ++cells_[update.target].missing;
      for (const int operand : update.operands) {
        const int reading = static_cast<int>(next_reading_.size());
        next_reading_.push_back(std::exchange(cells_[operand].readings, reading));
      }
    }
    for (auto update = updates.rbegin(); update != updates.rend(); ++update) {
      for (const int operand : update->operands) {
        cells_[operand].chain = std::max(cells_[operand].chain, 1 + cells_[update->target].chain);
      }
    }
    for (const Cell& cell : cells_) {
      if (cell.missing == 0) release(cell);
    }
  }

  bool finished() const { return candidates_.empty(); }

  Step next_step(int width) {
    choose_most_urgent(width);
    Step step;
    step.reserve(chosen_.size());
    for (const int target : chosen_) {
      int& ready = cells_[target].ready;
      step.push_back(updates_[ready]);
      ready = next_ready_[ready];
      if (ready != kEnd) candidates_.push_back(target);
    }
    for (const int target : chosen_) {
      if (--cells_[target].missing == 0) release(cells_[target]);
    }
    return step;
  }

 private:
  static constexpr int kOperands = std::tuple_size_v<decltype(Update::operands)>;
  static constexpr int kEnd = -1;

  // Reading r is operand r % kOperands of update r / kOperands.
  struct Cell {
    int readings = kEnd;  // the first of those that read it
    int ready = kEnd;     // the first of its own updates whose operands are final
    int missing = 0;      // how many updates it has yet to take
    int chain = 0;        // the most steps that must follow its last
  };

  void release(const Cell& final_cell) {
    for (int reading = final_cell.readings; reading != kEnd; reading = next_reading_[reading]) {
      const int k = reading / kOperands;
      if (--awaited_[k] > 0) continue;
      int& ready = cells_[updates_[k].target].ready;
      if (ready == kEnd) candidates_.push_back(updates_[k].target);
      next_ready_[k] = std::exchange(ready, k);
    }
  }

  // Takes them from the candidates.
  void choose_most_urgent(int width) {
    const auto urgency = [&](int k) { return std::pair(cells_[k].missing + cells_[k].chain, k); };
    const auto cut = candidates_.end() -
                     std::min<std::ptrdiff_t>(width, candidates_.end() - candidates_.begin());
    std::nth_element(candidates_.begin(), cut, candidates_.end(),
                     [&](int a, int b) { return urgency(a) < urgency(b); });
    chosen_.assign(cut, candidates_.end());
    candidates_.erase(cut, candidates_.end());
    std::sort(chosen_.begin(), chosen_.end());
  }

  const std::vector<Update>& updates_;
  std::vector<Cell> cells_;
  std::vector<int> awaited_;  // of each update: its operands that are not yet final
  std::vector<int> next_ready_, next_reading_;
  std::vector<int> candidates_;  // the cells with an update ready
  std::vector<int> chosen_;
};

}  // namespace

std::vector<Step> list_schedule(const std::vector<Update>& updates, int cells, int width) {
  std::vector<Step> steps;
  for (Scheduler scheduler(updates, cells); !scheduler.finished();) {
    steps.push_back(scheduler.next_step(width));
  }
  return steps;
}

}  // namespace sungpu::symbolic
