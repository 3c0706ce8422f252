#include "batched/cpu/schedule.hpp"

#include <algorithm>
#include <cassert>

#include "symbolic/grouping.hpp"

namespace sungpu::cpu {

TriangleSchedule::TriangleSchedule(const symbolic::Plan& plan, const symbolic::Triangle& parallel,
                                   const symbolic::Triangle& crossing) {
  symbolic::group_items(plan.size(), start, updates, [&](const auto& add) {
    for (int s = 0; s < plan.supernodes(); ++s) {
      const int first = plan.supernode_start[s];
      const symbolic::Indices indices = parallel.indices(first);
      assert(std::is_sorted(indices.begin(), indices.end()));
      int from_end = crossing.indices(first).size();
      for (const int j : crossing.indices(first)) {
        assert(j > first && j < plan.size());
        const int* suffix = std::upper_bound(indices.begin(), indices.end(), j);
        add(j,
            Update{suffix - parallel.index.data(), first, std::min(plan.supernode_start[s + 1], j),
                   from_end--, static_cast<int>(indices.end() - suffix),
                   suffix != indices.begin() && suffix[-1] == j});
      }
    }
  });
}

FactorSchedule::FactorSchedule(const symbolic::Plan& plan, const Pattern& pattern)
    : slot_position(pattern.slots(), symbolic::Plan::kNowhere),
      lower(plan, plan.lower, plan.upper()) {
  if (!plan.symmetric()) upper = TriangleSchedule(plan, plan.upper(), plan.lower);
  for (int entry = 0; entry < pattern.entries(); ++entry) {
    for (int k = pattern.slot_start[entry]; k < pattern.slot_start[entry + 1]; ++k) {
      slot_position[pattern.slot[k]] = plan.entry_position[entry];
    }
  }
}

}  // namespace sungpu::cpu
