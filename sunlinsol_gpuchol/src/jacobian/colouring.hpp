// Colours the columns of a pattern. Columns that share no row can be moved at once, since each
// change in a row then has one cause (Curtis, Powell and Reid, 1974). A *colour* is a set of such
// columns.
#pragma once

#include <vector>

#include "matrix/pattern.hpp"

namespace sungpu {

struct Colouring {
  int colours = 0;
  std::vector<int> of_column;    // each column's colour, or -1 if it stores nothing
  std::vector<int> start, slot;  // for each colour, one slot of each entry in its columns
};

// Colours greedily in two orders, and returns the result with fewer colours. The pattern must be
// square.
Colouring colour_columns(const Pattern& pattern);

}  // namespace sungpu
