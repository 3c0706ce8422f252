// Columns that share no row can be moved at once, since each change in a row then has one cause
// (Curtis, Powell and Reid, 1974). A *colour* is a set of such columns.
#pragma once

#include <vector>

#include "matrix/pattern.hpp"

namespace sungpu {

struct Colouring {
  int colours = 0;
  std::vector<int> of_column;    // -1 for one that stores nothing
  std::vector<int> start, slot;  // for each colour, one slot of each entry in its columns
};

// Greedy, in the better of two orders. The pattern is square.
Colouring colour_columns(const Pattern& pattern);

}  // namespace sungpu
