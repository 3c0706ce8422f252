// Schedules both sweeps of a symmetric solve at once, so that they can share one copy of L.
//
// The entry (i, j) of L subtracts a multiple of unknown j from unknown i in the forward sweep, and
// a multiple of unknown i from unknown j in the backward one. A *step* is a set of entries in
// distinct rows and distinct columns. The forward sweep takes the steps in order, and the backward
// sweep takes the same steps in reverse.
#pragma once

#include <vector>

#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

struct MirroredSchedule {
  // Both are numbers of pivots, or kIdle where a worker has nothing to do.
  struct Entry {
    int row, column;
  };
  static constexpr int kIdle = -1;

  int steps() const { return static_cast<int>(entries.size()) / workers; }

  int workers;
  std::vector<Entry> entries;  // [step][worker]
};

// `workers` must be a power of two. Each half of the workers reads its unknowns together, and that
// of pivot k lies in bank places[k] % (workers / 2). The schedule avoids two unknowns in one bank
// where it can.
MirroredSchedule schedule_mirrored(const Plan& plan, const std::vector<int>& places, int workers);

}  // namespace sungpu::symbolic
