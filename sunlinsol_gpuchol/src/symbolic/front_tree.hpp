// The assembly tree of the multifrontal method (Duff and Reid, 1983).
//
// A supernode's *front* is a dense matrix over its pivots and its *boundary*. Here the boundary
// means the later unknowns that appear in the supernode's columns of L. Eliminating the front's
// pivots yields their columns of L and rows of U, and leaves a square over the boundary, which is
// the front's *update*. Before its elimination, a front is the sum of its entries of A and of its
// children's updates.
//
// The rows and columns of a front are numbered backwards: the boundary's rows have the numbers 0 to
// `boundary` - 1, and the first pivot has the highest number. The update is then the leading corner
// of the front, L lies above the diagonal, and the pivot numbered k has k entries in its column of
// L.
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
  int parent;                   // the index of the parent front, or kNoParent
  std::int64_t boundary_start;  // the boundary's offset in Triangle::index and in `row_in_parent`
};

// The index of an entry of the pattern, and the row and column of its front to which it is added.
struct FrontEntry {
  int entry;
  int row, column;
};

struct FrontTree {
  int size() const { return static_cast<int>(fronts.size()); }

  std::vector<Front> fronts;  // one for each supernode, in postorder
  Graph children;             // lists the children of each front
  // For each row of each front's boundary, the number of that row in the parent front. One front's
  // numbers start at its `boundary_start`, and are in rising order.
  std::vector<int> row_in_parent;
  // Where each front's entries start in `entries`. One more element holds the total.
  std::vector<int> entry_start;
  std::vector<FrontEntry> entries;
};

// A run is a range of consecutive fronts that one worker factors in order. Each of those fronts
// passes its update either to another front of the run, or to a front outside the run. All updates
// that leave the run go to the same outside front.
struct Run {
  int first, end;
  int parent;  // the run that holds the outside front, or kNoParent
};

// Cuts a tree into runs, in postorder. Neighbouring runs are merged as long as fits(first, end)
// accepts the merged range of fronts.
std::vector<Run> cut_into_runs(const FrontTree& tree, const std::function<bool(int, int)>& fits);

}  // namespace sungpu::symbolic
