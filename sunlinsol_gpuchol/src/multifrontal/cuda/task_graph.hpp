// Cuts the two triangular sweeps of a solve into tasks, each of which one warp performs.
//
// The tree of fronts (see symbolic/front_tree.hpp) is coarsened into *nodes*. A node's rows are its
// consecutive pivots, followed by its *boundary*, which is the later unknowns that appear in those
// pivots' columns of L. There are two kinds of node. A *bundle* is a series of small fronts whose
// factors fit in a warp's shared memory, and it is one task. A larger front is a node by itself,
// with one task for each *strip* of 32 rows.
//
// A node's *remainder* is what the node contributes to the rows of its boundary in the forward
// sweep. It is written to memory that belongs to that node alone. A node's rows start as b plus its
// children's remainders, which are added in a fixed order. In the backward sweep, a node reads the
// unknowns of its boundary, which its ancestors have solved. No two tasks of a sweep write the same
// value, so the results are reproducible bit for bit. A task waits for just the values that it
// reads, so a node can start before its parent or its children have finished.
#pragma once

#include <cstdint>
#include <vector>

#include "core/portability.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

inline constexpr int kStrip = 32;

// The size of a warp's shared memory, in doubles. A StripTask needs a 32 x 32 square of the factors
// with two doubles of padding for each column, a strict triangle of 32 rows, and 32 unknowns. A
// bundle is limited to what fits in the same space.
inline constexpr int kTaskWorkspace = kStrip * (kStrip + 2) + kStrip * (kStrip - 1) / 2 + kStrip;

// Indices within a bundle take 16 bits. A bundle's table starts with a BundledFront for each front.
// It then lists, for each row of each front, the matching row of the bundle. The table is padded to
// a whole number of 8-byte words.
using BundleIndex = std::uint16_t;
struct alignas(8) BundledFront {
  BundleIndex pivots, rows;
  BundleIndex first_value, first_row;
};

struct alignas(16) Task {
  SUNGPU_HOST_DEVICE bool is_bundle() const { return fronts > 0; }
  SUNGPU_HOST_DEVICE int first_row() const { return first_pivot + first_boundary; }

  std::int64_t first_value;  // the position of the node's first column of L
  int first_pivot, pivots, rows;
  int first_boundary;  // an index into TaskGraph::boundary, and into the remainders
  bool has_children;
  int strip;
  int fronts, values, first_word, words;  // all zero unless the node is a bundle
};

// The values of the children's remainders that one row adds up, as indices into all remainders.
// Most rows have at most two such *terms*, which a single load then finds.
struct alignas(8) RowTerms {
  static constexpr int kNone = -1;

  // A row with more terms lists all but the first in TaskGraph::more_terms, followed by kNone.
  static constexpr int listed_at(int index) { return kNone - 1 - index; }
  SUNGPU_HOST_DEVICE bool has_list() const { return second < kNone; }
  SUNGPU_HOST_DEVICE int list() const { return kNone - 1 - second; }

  int first = kNone, second = kNone;
};

struct TaskGraph {
  explicit TaskGraph(const symbolic::Plan& plan);

  std::vector<Task> forward, backward;  // in each list, a task follows those that it waits for
  std::vector<int> boundary;    // the pivots that form each node's boundary, node after node
  std::vector<RowTerms> terms;  // for each row of each node
  std::vector<int> more_terms;
  std::vector<BundleIndex> bundle_tables;
};

}  // namespace sungpu::cuda
