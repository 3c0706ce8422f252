#include "cpu/schedule.hpp"

#include <algorithm>
#include <numeric>

namespace sungpu::cpu {

Schedule::Schedule(const analysis::Plan& plan, const analysis::Triangle& parallel,
                   const analysis::Triangle& crossing)
    : start(plan.size() + 1, 0) {
  for (int s = 0; s < plan.supernodes(); ++s) {
    for (const int j : crossing.line(plan.supernode_start[s])) ++start[j + 1];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());

  updates.resize(start.back());
  std::vector<std::int64_t> next = start;
  for (int s = 0; s < plan.supernodes(); ++s) {
    const int first = plan.supernode_start[s];
    const analysis::Indices line = parallel.line(first);
    int from_end = crossing.line(first).size();
    for (const int j : crossing.line(first)) {
      const int* tail = std::upper_bound(line.begin(), line.end(), j);
      updates[next[j]++] = {tail - parallel.index.data(),
                            first,
                            std::min(plan.supernode_start[s + 1], j),
                            from_end--,
                            static_cast<int>(line.end() - tail),
                            tail != line.begin() && tail[-1] == j};
    }
  }
}

Script::Script(const analysis::Plan& plan, const Pattern& pattern)
    : slot_position(pattern.slots(), analysis::Plan::kNowhere),
      lower(plan, plan.lower, plan.upper()) {
  if (!plan.symmetric()) upper = Schedule(plan, plan.upper(), plan.lower);
  for (int entry = 0; entry < pattern.entries(); ++entry) {
    for (int k = pattern.slot_start[entry]; k < pattern.slot_start[entry + 1]; ++k) {
      slot_position[pattern.slot[k]] = plan.entry_position[entry];
    }
  }
}

}  // namespace sungpu::cpu
