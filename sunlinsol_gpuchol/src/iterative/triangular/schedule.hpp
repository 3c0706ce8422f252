// A triangular matrix in the form that the solves use: lower triangular, with its rows sorted by
// level. A row's *level* is 0 if it depends on no other row, and otherwise one more than the
// highest level that it depends on. The rows of one level can thus be solved in parallel.
//
// A *node* is a row of some block, or a *piece* of a long row. A node's *terms* are its
// off-diagonal entries. A piece is an extra unknown that takes over some of the long row's terms.
// Its value is minus the sum of those terms times their unknowns, and the long row uses that value
// with the coefficient -1. No node therefore has very many terms, and no method needs to know about
// long rows. A node's *rank* is its index in the sorted order. A *task* is a range of nodes that
// one warp solves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/batch_shape.hpp"
#include "core/buffer.hpp"
#include "matrix/pattern.hpp"

namespace sungpu::triangular {

struct Part {
  bool upper = false, transposed = false, unit_diagonal = false;
};

struct WhichTriangles {
  bool lower, upper;
};

// The entries of all blocks, and which of them the solves take into account (the *live* entries;
// see live_entries.hpp). An entry's *origin* is its index in the whole batch: block *
// pattern.entries() + entry.
struct Entries {
  PatternView pattern;
  int blocks;
  const bool* live;  // by origin, for entries off the diagonal; null if all are live
};

inline constexpr int kPiece = -1;  // the `row` of a node that is a piece of a long row
inline constexpr int kLink = -1;   // the origin of a term that links a row to a piece

// Several lanes of a warp share a node's off-diagonal entries. Their number is the smallest power
// of two that leaves each lane at most kTermsPerLane entries, but it is never more than kTaskLanes.
inline constexpr int kTermsPerLane = 4;
inline constexpr int kTaskLanes = 32;

// The key by which nodes are sorted: first by their level, and then by the number of lanes that
// work on them. `code` is level * kKeysPerLevel + log2(lanes).
struct SortKey {
  static constexpr int kKeysPerLevel = 8;

  SUNGPU_HOST_DEVICE static SortKey of(int level, int terms) {
    int doublings = 0;
    while ((1 << doublings) < kTaskLanes && (kTermsPerLane << doublings) < terms) ++doublings;
    return {level * kKeysPerLevel + doublings};
  }
  SUNGPU_HOST_DEVICE int level() const { return code / kKeysPerLevel; }
  SUNGPU_HOST_DEVICE int lanes() const { return 1 << code % kKeysPerLevel; }

  int code;
};

// The work of one warp: consecutive nodes with the same level and the same number of lanes.
struct alignas(16) Task {
  static constexpr int kNoNode = -1;

  int first, end;
  SortKey key;
  // A node that this task depends on indirectly, or kNoNode. A waiting warp polls only this node.
  // Once it is solved, the task's direct dependencies will soon be solved too.
  int watched;
};

// A set of nodes that can be solved in parallel. Only its start is stored, because it ends where
// the next Level begins. Its nodes are sorted by their number of lanes.
struct Level {
  int first_node, first_term, first_task;
  std::int16_t least_lanes, most_lanes;
};

// The arrays of a Schedule. `row`, `start` and `scale` have an element for each node, in sorted
// order. `column`, `origin` and `value` have an element for each off-diagonal entry (term).
struct ScheduleView {
  int nodes;
  const int* row;     // block * n + i, or kPiece
  const int* start;   // the node's first term; the diagonal is not a term
  const int* column;  // the rank that a term needs, rising within a node
  const int* origin;  // of a term's entry, or kLink
  const Task* tasks;
  double* value;
  double* scale;  // one over the diagonal entry; null for a unit diagonal
};

struct Schedule {
  ScheduleView view() const {
    return {nodes(),       row.data(),   start.data(), column.data(),
            origin.data(), tasks.data(), value.data(), scale.data()};
  }
  int nodes() const { return static_cast<int>(row.size()); }
  int terms() const { return static_cast<int>(column.size()); }
  int depth() const { return static_cast<int>(levels.size()) - 1; }
  std::size_t bytes() const {
    return row.bytes() + start.bytes() + column.bytes() + origin.bytes() + tasks.bytes() +
           value.bytes() + scale.bytes();
  }

  Buffer<int> row, start, column, origin;
  Buffer<Task> tasks;
  std::vector<Level> levels;  // has one extra element, which marks the end
  Buffer<double> value, scale;

  // If this is not 0, the nodes stay in their original order, and form this many independent runs
  // of equal length. There are then no tasks, and `levels` has a single level for all nodes.
  int unsorted_runs = 0;
};

// The vectors of one solve. Each row reads its element of b before it writes its element of x, so x
// and b may be the same array.
struct Unknowns {
  SUNGPU_HOST_DEVICE std::int64_t index_of(int row) const {
    return shape.unknown_major ? shape.at(row / shape.n, row % shape.n) : row;
  }
  SUNGPU_HOST_DEVICE double right_side(int row) const {
    return row == kPiece ? 0 : b[index_of(row)];
  }
  SUNGPU_HOST_DEVICE void deliver(int row, double value) const {
    if (row != kPiece) x[index_of(row)] = value;
  }

  BatchShape shape;
  const double* b;
  double* x;
};

// Looks up an entry's value by its origin, which is block * pattern.entries() + entry. The value
// comes from `factors` if that is not null, and otherwise from `matrix`.
struct EntryValues {
  SUNGPU_HOST_DEVICE double operator[](int origin) const {
    if (factors != nullptr) return factors[origin];
    const int entries = matrix.pattern.entries();
    return matrix.value(origin / entries, origin % entries);
  }

  MatrixView matrix;
  const double* factors = nullptr;
};

// An entry whose value a solve cannot use: a zero pivot, or a value that is not finite. `code` is
// twice the entry's index among all blocks (its origin), plus 1 if the value is not finite. The
// smallest `code` therefore belongs to the first such entry.
struct Flaw {
  static constexpr int kNone = INT32_MAX;

  SUNGPU_HOST_DEVICE static Flaw zero_pivot(int origin) { return {2 * origin}; }
  SUNGPU_HOST_DEVICE static Flaw not_finite(int origin) { return {2 * origin + 1}; }

  bool found() const { return code != kNone; }
  bool is_zero_pivot() const { return code % 2 == 0; }
  int origin() const { return code / 2; }

  int code = kNone;
};

}  // namespace sungpu::triangular
