#include "analysis/list_schedule.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace sungpu::analysis {
namespace {

class Scheduler {
 public:
  Scheduler(const std::vector<Update>& updates, int cells)
      : updates_(updates), cells_(cells), awaited_(updates.size(), 0) {
    for (int k = static_cast<int>(updates.size()) - 1; k >= 0; --k) {
      Cell& target = cells_[updates[k].target];
      ++target.missing;
      for (const int operand : updates[k].operands) {
        cells_[operand].readers.push_back(k);
        cells_[operand].chain = std::max(cells_[operand].chain, 1 + target.chain);
        ++awaited_[k];
      }
    }
    for (const Cell& cell : cells_) {
      if (cell.missing == 0) release(cell);
    }
  }

  bool finished() const { return candidates_.empty(); }

  Step next_step(int width) {
    Step step;
    for (const int target : most_urgent(width)) {
      std::vector<int>& ready = cells_[target].ready;
      step.push_back(updates_[ready.back()]);
      ready.pop_back();
      if (!ready.empty()) candidates_.push_back(target);
    }
    for (const Update& update : step) {
      Cell& target = cells_[update.target];
      if (--target.missing == 0) release(target);
    }
    return step;
  }

 private:
  struct Cell {
    std::vector<int> readers;  // the updates that it is an operand of
    std::vector<int> ready;    // those of its own whose operands are final
    int missing = 0;           // how many updates it has yet to take
    int chain = 0;             // the most steps that must follow its last
  };

  void release(const Cell& final_cell) {
    for (const int k : final_cell.readers) {
      if (--awaited_[k] > 0) continue;
      std::vector<int>& ready = cells_[updates_[k].target].ready;
      if (ready.empty()) candidates_.push_back(updates_[k].target);
      ready.push_back(k);
    }
  }

  // Takes them from the candidates.
  std::vector<int> most_urgent(int width) {
    const auto urgency = [&](int k) { return std::pair(cells_[k].missing + cells_[k].chain, k); };
    const auto cut = candidates_.end() -
                     std::min<std::ptrdiff_t>(width, candidates_.end() - candidates_.begin());
    std::nth_element(candidates_.begin(), cut, candidates_.end(),
                     [&](int a, int b) { return urgency(a) < urgency(b); });
    std::vector<int> chosen(cut, candidates_.end());
    candidates_.erase(cut, candidates_.end());
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  }

  const std::vector<Update>& updates_;
  std::vector<Cell> cells_;
  std::vector<int> awaited_;     // of each update: its operands that are not yet final
  std::vector<int> candidates_;  // the cells with an update ready
};

}  // namespace

std::vector<Step> list_schedule(const std::vector<Update>& updates, int cells, int width) {
  std::vector<Step> steps;
  for (Scheduler scheduler(updates, cells); !scheduler.finished();) {
    steps.push_back(scheduler.next_step(width));
  }
  return steps;
}

}  // namespace sungpu::analysis
