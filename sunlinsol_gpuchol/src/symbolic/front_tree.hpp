// The assembly tree of the multifrontal method (Duff and Reid, 1983).
//
// A supernode's *front* is a dense matrix over its pivots and its *boundary*. Here the boundary
// means the later unknowns that appear in the supernode's columns of L. The front starts as the sum
// of its entries of A and of its children's *updates*. Eliminating its pivots yields their columns
// of L and rows of U, and leaves the front's own update, a square over the boundary.
//
// The rows and columns of a front are numbered backwards: the boundary has 0 to boundary - 1, and
// the first pivot has the highest number. The update is then the leading corner of the front, L
// lies above the diagonal, and the pivot numbered k has k entries in its column of L.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

struct Front {
  SUNGPU_HOST_DEVICE int rows() const { return pivots + boundary; }
  SUNGPU_HOST_DEVICE int pivot_at(int row) const { return first_pivot + rows() - 1 - row; }

  int first_pivot;
  int pivots;
  int boundary;
  int parent;                   // or kNoParent
  std::int64_t boundary_start;  // the boundary's offset in Triangle::index and in `row_in_parent`
};

// An entry of the pattern, and where its front holds it.
struct FrontEntry {
  int entry;
  int row, column;
};

struct FrontTree {
  int size() const { return static_cast<int>(fronts.size()); }

  std::vector<Front> fronts;  // one for each supernode, in postorder
  Graph children;             // lists the children of each front
  std::vector<int>
      row_in_parent;             // the parent's number for each row of a boundary, in rising order
  std::vector<int> entry_start;  // where each front starts in `entries`, followed by their count
  std::vector<FrontEntry> entries;
};

// A run is a range of consecutive fronts that one worker takes in order. Each of their updates goes
// either to a front of the run, or to one front outside it, which is the same for all.
struct Run {
  int first, end;
  int parent;  // the run that holds the outside front, or kNoParent
};

// Cuts a tree into runs, in postorder. Neighbouring runs are merged as long as fits(first, end)
// accepts the merged range of fronts.
std::vector<Run> cut_into_runs(const FrontTree& tree, const std::function<bool(int, int)>& fits);

}  // namespace sungpu::symbolic
