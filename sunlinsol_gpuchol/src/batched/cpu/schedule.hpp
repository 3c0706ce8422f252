// The order of a left-looking factorisation, worked out once so that the kernel never searches.
#pragma once

#include <cstdint>
#include <vector>

#include "matrix/pattern.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

// What the pivots first..end of one supernode subtract from a later line j. Places are counted back
// from the end of a line, where they are the same for all lines of the supernode.
struct Update {
  std::int64_t first_index;  // of the tail, in the parallel triangle
  int first;
  int end;
  int multiplier_from_end;  // of index j in the crossing lines
  int tail;                 // how many indices of the parallel lines come after j
  bool reaches_pivot;       // whether the parallel lines hold j too, just before the tail
};

// The updates of each line of one triangle, in pivot order.
struct Schedule {
  Schedule() = default;
  Schedule(const symbolic::Plan& plan, const symbolic::Triangle& parallel,
           const symbolic::Triangle& crossing);

  std::vector<std::int64_t> start;
  std::vector<Update> updates;
};

// All that the factorisation of a group follows.
struct Script {
  Script(const symbolic::Plan& plan, const Pattern& pattern);

  std::vector<std::int64_t> slot_position;  // in the factors, or kNowhere
  Schedule lower, upper;                    // the second is empty if the plan is symmetric
};

}  // namespace sungpu::cpu
