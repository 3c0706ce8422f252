#include "symbolic/list_schedule.hpp"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <utility>

namespace sungpu::symbolic {
namespace {

// The scheduler's lists are linked through arrays, because allocating a vector for each element
// would take most of its time.
class Scheduler {
 public:
  Scheduler(const std::vector<Update>& updates, int elements)
      : updates_(updates),
        elements_(elements),
        awaited_(updates.size(), kOperands),
        next_ready_(updates.size()) {
    next_reading_.reserve(kOperands * updates.size());
    for (const Update& update : updates) {
      assert(update.target >= 0 && update.target < elements);
      ++elements_[update.target].missing;
      for (const int operand : update.operands) {
        assert(operand >= 0 && operand < elements && operand != update.target);
        const int reading = static_cast<int>(next_reading_.size());
        next_reading_.push_back(std::exchange(elements_[operand].readings, reading));
      }
    }
    for (auto update = updates.rbegin(); update != updates.rend(); ++update) {
      for (const int operand : update->operands) {
        elements_[operand].chain =
            std::max(elements_[operand].chain, 1 + elements_[update->target].chain);
      }
    }
    for (const Element& element : elements_) {
      if (element.missing == 0) release(element);
    }
  }

  bool finished() const { return candidates_.empty(); }

  Step next_step(int width) {
    choose_most_urgent(width);
    assert(std::adjacent_find(chosen_.begin(), chosen_.end()) == chosen_.end());
    Step step;
    step.reserve(chosen_.size());
    for (const int target : chosen_) {
      int& ready = elements_[target].ready;
      step.push_back(updates_[ready]);
      ready = next_ready_[ready];
      if (ready != kEnd) candidates_.push_back(target);
    }
    for (const int target : chosen_) {
      if (--elements_[target].missing == 0) release(elements_[target]);
    }
    // Once the schedule is finished, no update may still lack an operand. That could happen only if
    // the updates depended on each other in a circle.
    assert(!finished() ||
           std::all_of(awaited_.begin(), awaited_.end(), [](int count) { return count == 0; }));
    return step;
  }

 private:
  static constexpr int kOperands = std::tuple_size_v<decltype(Update::operands)>;
  static constexpr int kEnd = -1;

  // The state of one element of the array. A *reading* is one use of an element as an operand:
  // reading r is operand r % kOperands of update r / kOperands.
  struct Element {
    int readings = kEnd;  // the head of the list of its readings
    int ready = kEnd;     // the head of the list of its updates whose operands are final
    int missing = 0;      // how many of its updates are not yet scheduled
    int chain = 0;        // the longest chain of steps that must follow its last update
  };

  void release(const Element& final_element) {
    for (int reading = final_element.readings; reading != kEnd; reading = next_reading_[reading]) {
      const int k = reading / kOperands;
      if (--awaited_[k] > 0) continue;
      int& ready = elements_[updates_[k].target].ready;
      if (ready == kEnd) candidates_.push_back(updates_[k].target);
      next_ready_[k] = std::exchange(ready, k);
    }
  }

  // Moves the `width` most urgent candidates to chosen_. An element's urgency is the least number
  // of steps that its own updates, and those that depend on it, still need.
  void choose_most_urgent(int width) {
    const auto urgency = [&](int k) {
      return std::pair(elements_[k].missing + elements_[k].chain, k);
    };
    const auto cut = candidates_.end() -
                     std::min<std::ptrdiff_t>(width, candidates_.end() - candidates_.begin());
    std::nth_element(candidates_.begin(), cut, candidates_.end(),
                     [&](int a, int b) { return urgency(a) < urgency(b); });
    chosen_.assign(cut, candidates_.end());
    candidates_.erase(cut, candidates_.end());
    std::sort(chosen_.begin(), chosen_.end());
  }

  const std::vector<Update>& updates_;
  std::vector<Element> elements_;
  std::vector<int> awaited_;  // how many operands of each update are not yet final
  std::vector<int> next_ready_, next_reading_;
  std::vector<int> candidates_;  // the elements with an update ready
  std::vector<int> chosen_;
};

}  // namespace

std::vector<Step> list_schedule(const std::vector<Update>& updates, int elements, int width) {
  std::vector<Step> steps;
  for (Scheduler scheduler(updates, elements); !scheduler.finished();) {
    steps.push_back(scheduler.next_step(width));
  }
  return steps;
}

}  // namespace sungpu::symbolic
