#include "symbolic/mirrored_schedule.hpp"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <queue>
#include <utility>

namespace sungpu::symbolic {
namespace {

using Entry = MirroredSchedule::Entry;

// Builds the steps in the order of the backward sweep. A row is *ready* once its unknown is final,
// and then offers one entry to each step. Rows are long, so ready ones soon abound.
class MirroredScheduler {
 public:
  MirroredScheduler(const Plan& plan, const std::vector<int>& places, int workers)
      : places_(places),
        half_(std::max(workers / 2, 1)),
        left_in_row_(plan.size()),
        left_in_column_(plan.size()),
        height_(plan.size()),
        last_step_of_column_(plan.size(), -1),
        step_(workers),
        rows_in_bank_(workers),
        columns_in_bank_(workers),
        busy_(workers / half_) {
    for (int j = 0; j < plan.size(); ++j) {
      left_in_column_[j] = plan.lower.indices(j).size();
      for (const int i : plan.lower.indices(j)) {
        left_in_row_[i].push_back(j);
        height_[i] = std::max(height_[i], height_[j] + 1);
      }
    }
    for (int k = 0; k < plan.size(); ++k) {
      if (left_in_column_[k] == 0) offer(k);
    }
  }

  bool finished() const { return ready_.empty(); }

  // The most urgent rows get a worker first. Conflicts of banks are accepted only to fill the step.
  const std::vector<Entry>& next_step() {
    const std::size_t most_candidates = 2 * step_.size();
    std::vector<int> candidates;
    for (; !ready_.empty() && candidates.size() < most_candidates; ready_.pop()) {
      candidates.push_back(ready_.top().second);
    }
    // While ready rows are scarce, nothing matters but to make more of them ready.
    const bool scarce = candidates.size() <= step_.size();
    std::fill(step_.begin(), step_.end(), Entry{MirroredSchedule::kIdle, MirroredSchedule::kIdle});
    for (std::vector<int>* counts : {&rows_in_bank_, &columns_in_bank_, &busy_}) {
      std::fill(counts->begin(), counts->end(), 0);
    }
    for (const int most_in_bank : {1, 2, half_}) {
      if (scarce && most_in_bank < half_) continue;
      const auto served = std::remove_if(candidates.begin(), candidates.end(),
                                         [&](int row) { return try_to_serve(row, most_in_bank); });
      candidates.erase(served, candidates.end());
    }

    for (const int row : candidates) offer(row);
    for (const auto [row, column] : step_) {
      if (row == MirroredSchedule::kIdle) continue;
      offer(row);
      if (--left_in_column_[column] == 0) offer(column);
    }
    ++steps_;
    return step_;
  }

 private:
  // A row is as urgent as the steps that it still needs, with two for each level of the tree below.
  void offer(int row) {
    const auto left = static_cast<int>(left_in_row_[row].size());
    if (left > 0) ready_.emplace(left + 2 * height_[row], row);
  }

  // Takes one of the row's last entries, since their columns are the next to become final.
  bool try_to_serve(int row, int most_in_bank) {
    constexpr std::ptrdiff_t kChoices = 32;
    std::vector<int>& left = left_in_row_[row];
    const auto end = left.rbegin() + std::min(kChoices, left.rend() - left.rbegin());
    for (int side = 0; side < static_cast<int>(busy_.size()); ++side) {
      const auto bank_of = [&](int pivot) { return side * half_ + places_[pivot] % half_; };
      if (busy_[side] == half_ || rows_in_bank_[bank_of(row)] >= most_in_bank) continue;
      const auto found = std::find_if(left.rbegin(), end, [&](int column) {
        return last_step_of_column_[column] < steps_ &&
               columns_in_bank_[bank_of(column)] < most_in_bank;
      });
      if (found == end) continue;
      step_[side * half_ + busy_[side]++] = {row, *found};
      ++rows_in_bank_[bank_of(row)];
      ++columns_in_bank_[bank_of(*found)];
      last_step_of_column_[*found] = steps_;
      left.erase(std::next(found).base());
      return true;
    }
    return false;
  }

  const std::vector<int>& places_;
  int half_;
  std::vector<std::vector<int>> left_in_row_;
  std::vector<int> left_in_column_, height_, last_step_of_column_;
  std::priority_queue<std::pair<int, int>> ready_;  // the urgency, and the row
  int steps_ = 0;

  // The step that is being filled, and what each half of its workers has in it.
  std::vector<Entry> step_;
  std::vector<int> rows_in_bank_, columns_in_bank_, busy_;
};

}  // namespace

MirroredSchedule schedule_mirrored(const Plan& plan, const std::vector<int>& places, int workers) {
  assert(plan.symmetric() && workers > 0 && (workers & (workers - 1)) == 0);
  MirroredSchedule schedule{workers, {}};
  for (MirroredScheduler scheduler(plan, places, workers); !scheduler.finished();) {
    const std::vector<Entry>& step = scheduler.next_step();
    schedule.entries.insert(schedule.entries.end(), step.rbegin(), step.rend());
  }
  std::reverse(schedule.entries.begin(), schedule.entries.end());
  return schedule;
}

}  // namespace sungpu::symbolic
