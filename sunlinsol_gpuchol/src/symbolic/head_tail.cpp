#include "symbolic/head_tail.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace sungpu::symbolic {
namespace {

// Returns, for each pivot, the length of the longest chain of dependent pivots that ends with it.
std::vector<int> levels_of(const Plan& plan) {
  std::vector<int> level(plan.size(), 1);
  for (int k = 0; k < plan.size(); ++k) {
    for (const Indices indices : {plan.lower.indices(k), plan.upper().indices(k)}) {
      for (const int later : indices) level[later] = std::max(level[later], level[k] + 1);
    }
  }
  return level;
}

}  // namespace

HeadAndTail::HeadAndTail(const Plan& plan, int most_in_tail)
    : plan_(plan), in_tail_(plan.size(), false) {
  const std::vector<int> level = levels_of(plan);
  std::vector<int> pivots(plan.size());
  std::iota(pivots.begin(), pivots.end(), 0);
  std::stable_sort(pivots.begin(), pivots.end(), [&](int a, int b) { return level[a] < level[b]; });
  tail_.assign(pivots.end() - std::min(most_in_tail, plan.size()), pivots.end());
  std::sort(tail_.begin(), tail_.end());
  for (const int k : tail_) in_tail_[k] = true;
  std::iota(pivots.begin(), pivots.end(), 0);
  std::stable_partition(pivots.begin(), pivots.end(), [&](int k) { return !in_tail_[k]; });
  rank_of_ = inverse(pivots);

  const auto reach = [&](Indices indices) -> std::int64_t {
    return std::count_if(indices.begin(), indices.end(), [&](int i) { return in_tail_[i]; });
  };
  for (int k = 0; k < plan.size(); ++k) {
    // Every pivot that depends on a pivot of the tail is in the tail too.
    assert(!in_tail_[k] || reach(plan.lower.indices(k)) + reach(plan.upper().indices(k)) ==
                               plan.lower.indices(k).size() + plan.upper().indices(k).size());
    if (in_tail_[k]) continue;
    const Indices rows = plan.lower.indices(k);
    const Indices columns = plan.upper().indices(k);
    const std::int64_t in_square = reach(rows) * reach(columns);
    if (reach(rows) + reach(columns) > 0) reaching_.push_back(k);
    update_count_ += std::int64_t{rows.size()} * columns.size() - in_square;
    levels_ = std::max(levels_, level[k]);
  }
}

std::vector<Update> HeadAndTail::updates(int border) const {
  std::vector<Update> updates;
  updates.reserve(update_count_);
  for (int k = 0; k < plan_.size(); ++k) {
    if (in_tail_[k]) continue;
    const auto update_border = [&](const Triangle& triangle, BorderEntry::Offset offset) {
      const auto position = [&](int i) {
        return border + BorderEntry::kValues * rank_of_[i] + offset;
      };
      auto entry = static_cast<int>(triangle.value_start[k]);
      for (const int i : triangle.indices(k)) {
        if (!in_tail_[i]) updates.push_back({position(i), {entry, position(k), k}});
        ++entry;
      }
    };
    update_border(plan_.lower, BorderEntry::kY);
    update_border(plan_.lower, BorderEntry::kPlainY);
    update_border(plan_.upper(), BorderEntry::kW);

    auto in_row = static_cast<int>(plan_.upper().value_start[k]);
    for (const int j : plan_.upper().indices(k)) {
      auto in_column = static_cast<int>(plan_.lower.value_start[k]);
      for (const int i : plan_.lower.indices(k)) {
        if (!in_tail_[i] || !in_tail_[j]) {
          updates.push_back({static_cast<int>(plan_.position(i, j)), {in_column, in_row, k}});
        }
        ++in_column;
      }
      ++in_row;
    }
  }
  return updates;
}

}  // namespace sungpu::symbolic
