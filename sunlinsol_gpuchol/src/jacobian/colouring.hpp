// Colours the columns of a pattern. If columns share no row, their unknowns can be perturbed in the
// same evaluation of the function, because each row's change then comes from only one of them
// (Curtis, Powell and Reid, 1974). A *colour* is a set of such columns.
#pragma once

#include <vector>

#include "matrix/pattern.hpp"

namespace sungpu {

struct Colouring {
  int colours = 0;
  std::vector<int> of_column;  // each column's colour, or -1 if it stores nothing
  // The entries in the columns of colour c are listed in `slot`, from start[c] up to start[c + 1].
  // Each is given by the index of its stored value (its slot), or of the first if it has several.
  std::vector<int> start, slot;
};

// Colours the columns greedily, once in their given order and once with the longest first, and
// returns the result with fewer colours. The pattern must be square.
Colouring colour_columns(const Pattern& pattern);

}  // namespace sungpu
