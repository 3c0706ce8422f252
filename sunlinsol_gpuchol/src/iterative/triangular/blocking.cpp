#include "iterative/triangular/blocking.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace sungpu::triangular {
namespace {

// The cost model for choosing a method. A *level* is a set of rows that can be solved in parallel,
// and a *task* is the work of one warp. "On chip" is the method that keeps the unknowns in one
// thread block's shared memory. Times are in microseconds, measured on an H100.
constexpr double kLaunch = 4.5;        // to launch a kernel that follows another
constexpr double kHandOver = 0.5;      // for each level that is awaited by polling, on a 2-D grid
constexpr double kLevelOnChip = 0.2;   // for each level on chip, on a band matrix
constexpr double kTaskOnChip = 0.055;  // for each task on chip, on finite elements

// The times for one off-diagonal entry (term) and for one row (node) are estimated from their
// bytes, at 2.4 TB/s. The method that polls for its unknowns takes kPollingFactor times as long,
// because it also clears the solution first, and reads the solution without the L1 cache.
constexpr double kTerm = 5e-6;
constexpr double kNode = 16e-6;
constexpr double kPollingFactor = 1.3;

// A range of levels that might become a Leaf, with its estimated time. `least_lanes` and
// `most_lanes` are the fewest and the most lanes that any of its rows uses.
struct Candidate {
  Leaf leaf;
  int least_lanes, most_lanes;
  double cost;
};

class Blocker {
 public:
  Blocker(const std::vector<Level>& levels, const BlockingRules& rules)
      : levels_(levels), rules_(rules) {}

  // Returns the leaves, that is, the ranges of levels that are each solved by one method. halve()
  // cuts only at midpoints, and so may separate levels that are cheaper to solve together.
  // Neighbouring leaves are therefore joined again if the joined leaf costs no more than the two
  // did.
  std::vector<Leaf> leaves() {
    halve(0, static_cast<int>(levels_.size()) - 1);
    std::vector<Leaf> result;
    Candidate last = chosen_.front();
    for (auto next = chosen_.begin() + 1; next != chosen_.end(); ++next) {
      const Candidate both = joined(last, *next);
      if (both.cost <= last.cost + next->cost) {
        last = both;
      } else {
        result.push_back(last.leaf);
        last = *next;
      }
    }
    result.push_back(last.leaf);
    assert(result.front().first_level == 0 &&
           result.back().end_level == static_cast<int>(levels_.size()) - 1);
    assert(std::all_of(result.begin(), result.end(), [&](const Leaf& leaf) {
      return leaf.end_level - leaf.first_level == 1 || fits(leaf, leaf.method);
    }));
    return result;
  }

 private:
  struct Outcome {
    Candidate whole;
    double least_cost;
  };

  // Appends the cheapest leaves for a run of levels to chosen_: either one leaf for the whole run,
  // or the best leaves of its two halves.
  Outcome halve(int first, int end) {  // NOLINT(misc-no-recursion): at most 31 deep
    if (end - first == 1) {
      const Level& level = levels_[first];
      Candidate single{
          {first, end, SUNGPUTRIANGLE_DIAGONAL}, level.least_lanes, level.most_lanes, 0};
      single.cost = cost(single, SUNGPUTRIANGLE_DIAGONAL);
      return {chosen_.emplace_back(single), single.cost};
    }
    const std::size_t earlier = chosen_.size();
    const int middle = first + (end - first) / 2;
    const Outcome upper = halve(first, middle);
    const Outcome lower = halve(middle, end);
    const Candidate whole = joined(upper.whole, lower.whole);
    const double apart = upper.least_cost + lower.least_cost;
    if (whole.cost > apart) return {whole, apart};
    chosen_.resize(earlier);
    return {chosen_.emplace_back(whole), whole.cost};
  }

  // Joins two neighbouring leaves, with the cheapest method that the rules allow. The cost is
  // infinite if no method is allowed. If the user has forced a method, its cost is taken as 0
  // whenever the joined leaf is within the size limits, so that the leaves become as large as
  // possible.
  Candidate joined(const Candidate& upper, const Candidate& lower) const {
    assert(upper.leaf.end_level == lower.leaf.first_level);
    Candidate both{{upper.leaf.first_level, lower.leaf.end_level, rules_.method},
                   std::min(upper.least_lanes, lower.least_lanes),
                   std::max(upper.most_lanes, lower.most_lanes),
                   HUGE_VAL};
    if (rules_.method != SUNGPUTRIANGLE_AUTO) {
      if (fits(both.leaf, rules_.method)) both.cost = 0;
      return both;
    }
    for (const auto method : {SUNGPUTRIANGLE_LEVEL_THREAD, SUNGPUTRIANGLE_LEVEL_WARP,
                              SUNGPUTRIANGLE_SYNC_FREE, SUNGPUTRIANGLE_ON_CHIP}) {
      const double time = fits(both.leaf, method) ? cost(both, method) : HUGE_VAL;
      if (time >= both.cost) continue;
      both.cost = time;
      both.leaf.method = method;
    }
    return both;
  }

  bool fits(const Leaf& leaf, SUNGpuTriangleMethod method) const {
    const int nodes = levels_[leaf.end_level].first_node - levels_[leaf.first_level].first_node;
    return method != SUNGPUTRIANGLE_DIAGONAL && nodes <= rules_.most_nodes &&
           (method != SUNGPUTRIANGLE_ON_CHIP || nodes <= rules_.most_nodes_on_chip);
  }

  double cost(const Candidate& run, SUNGpuTriangleMethod method) const {
    const Level& first = levels_[run.leaf.first_level];
    const Level& end = levels_[run.leaf.end_level];
    const int depth = run.leaf.end_level - run.leaf.first_level;
    const double transfer =
        kTerm * (end.first_term - first.first_term) + kNode * (end.first_node - first.first_node);

    // If all rows take the same number of lanes, a level's kernel need not read the table that
    // assigns rows to warps. Its launch is therefore counted as only 0.9 of the usual time.
    const double level_by_level = 0.9 * kLaunch * depth + transfer;
    switch (method) {
      case SUNGPUTRIANGLE_LEVEL_THREAD: return run.most_lanes == 1 ? level_by_level : HUGE_VAL;
      case SUNGPUTRIANGLE_LEVEL_WARP:
        return run.least_lanes == kTaskLanes ? level_by_level : HUGE_VAL;
      case SUNGPUTRIANGLE_SYNC_FREE: return kLaunch + kHandOver * depth + kPollingFactor * transfer;
      case SUNGPUTRIANGLE_ON_CHIP:
        return 2 * kLaunch + transfer + kLevelOnChip * depth +
               kTaskOnChip * (end.first_task - first.first_task);
      default: return kLaunch + transfer;
    }
  }

  const std::vector<Level>& levels_;
  BlockingRules rules_;
  std::vector<Candidate> chosen_;
};

}  // namespace

std::vector<Leaf> cut_leaves(const std::vector<Level>& levels, const BlockingRules& rules) {
  return Blocker(levels, rules).leaves();
}

}  // namespace sungpu::triangular
