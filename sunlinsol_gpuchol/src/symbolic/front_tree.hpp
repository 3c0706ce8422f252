// The assembly tree of the multifrontal method (Duff and Reid, 1983).
//
// A supernode's *front* is a dense matrix over its pivots and its *border*, the later unknowns that
// its lines hold. The front starts as the sum of its entries of A and of its children's *updates*.
// Eliminating its pivots yields its lines, and leaves its own update, over the border.
//
// Rows and columns of a front are numbered from its end: the border has 0 to border - 1, and the
// first pivot the highest number. The update is then the leading corner of the front, L lies above
// the diagonal, and the line of the pivot numbered k has k entries.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

struct Front {
  SUNGPU_HOST_DEVICE int rows() const { return pivots + border; }
  SUNGPU_HOST_DEVICE int pivot_at(int row) const { return first_pivot + rows() - 1 - row; }

  int first_pivot;
  int pivots;
  int border;
  int parent;                 // or kNoParent
  std::int64_t border_start;  // in the plan's indices, and in `row_in_parent`
};

// An entry of the pattern, and where its front holds it.
struct FrontEntry {
  int entry;
  int row, column;
};

struct FrontTree {
  int size() const { return static_cast<int>(fronts.size()); }

  std::vector<Front> fronts;       // one for each supernode, in postorder
  Graph children;                  // of each front
  std::vector<int> row_in_parent;  // of each row of a border; rising
  std::vector<int> entry_start;    // of each front, then the end
  std::vector<FrontEntry> entries;
};

// Consecutive fronts that one worker takes in order. Their updates go to each other, or to one and
// the same front outside.
struct Run {
  int first, end;
  int parent;  // the run that holds that front, or kNoParent
};

// Cuts a tree into runs, in postorder, merging neighbours for as long as fits(first, end) agrees.
std::vector<Run> cut_into_runs(const FrontTree& tree, const std::function<bool(int, int)>& fits);

}  // namespace sungpu::symbolic
