#include "symbolic/front_tree.hpp"

#include <algorithm>
#include <cassert>

#include "symbolic/elimination_tree.hpp"

namespace sungpu::symbolic {

std::vector<Run> cut_into_runs(const FrontTree& tree, const std::function<bool(int, int)>& fits) {
  const auto target_of = [&](const Run& run) { return tree.fronts[run.end - 1].parent; };
  std::vector<Run> runs;
  for (int front = 0; front < tree.size(); ++front) {
    Run run{front, front + 1, kNoParent};
    for (; !runs.empty(); runs.pop_back()) {
      const int target = target_of(runs.back());
      const bool child = target != kNoParent && target < run.end;
      const bool sibling = target == target_of(run);
      if (!(child || sibling) || !fits(runs.back().first, run.end)) break;
      run.first = runs.back().first;
    }
    runs.push_back(run);
  }

  for (Run& run : runs) {
    const int target = target_of(run);
    if (target == kNoParent) continue;
    const auto holder = std::partition_point(runs.begin(), runs.end(),
                                             [&](const Run& other) { return other.end <= target; });
    assert(holder != runs.end() && holder->first >= run.end);
    run.parent = static_cast<int>(holder - runs.begin());
  }
  return runs;
}

}  // namespace sungpu::symbolic
