// The schedule of a left-looking factorisation. It is computed once, so that the kernel never has
// to search for an index.
//
// The comments here describe the update of a column of L. L is then the *parallel* triangle, whose
// earlier columns are subtracted, and U is the *crossing* triangle, whose rows supply the
// multipliers. For a row of U, the two triangles exchange roles.
#pragma once

#include <cstdint>
#include <vector>

#include "matrix/pattern.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

// Describes what the pivots [first, end) of one supernode subtract from a later column j. Only the
// entries below row j of each pivot's column take part, and they are called the column's *suffix*.
// Offsets are counted back from the end of a column or row, because such an offset is the same for
// all pivots of the supernode.
struct Update {
  std::int64_t first_index;  // where the suffix starts in the parallel triangle's `index`
  int first;
  int end;
  int multiplier_from_end;  // how far index j lies from the end of each crossing row
  int suffix;               // the length of the suffix
  bool reaches_pivot;       // whether the pivots' columns also hold row j, just before the suffix
};

// The updates of all columns of one triangle. Column j receives the elements [start[j],
// start[j + 1]) of `updates`, which are sorted by rising pivot.
struct TriangleSchedule {
  TriangleSchedule() = default;
  TriangleSchedule(const symbolic::Plan& plan, const symbolic::Triangle& parallel,
                   const symbolic::Triangle& crossing);

  std::vector<std::int64_t> start;
  std::vector<Update> updates;
};

// The tables that GroupFactor reads in addition to the symbolic::Plan.
struct FactorSchedule {
  FactorSchedule(const symbolic::Plan& plan, const Pattern& pattern);

  std::vector<std::int64_t> slot_position;  // each stored value's index in the factors, or kNowhere
  TriangleSchedule lower, upper;            // `upper` is empty if the plan is symmetric
};

}  // namespace sungpu::cpu
