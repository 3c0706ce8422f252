// Finds the dependency graph of a triangular matrix: the nodes that must be solved before each
// node. A *node* is a row or a piece of a long row, and a *term* is one of its off-diagonal
// entries; see schedule.hpp.
//
// This code and analysis.hpp run on the matrix's own executor, because an analysis on the host
// would take as long as hundreds of solves on the GPU. Both files are written once for CPU and GPU,
// using these members of a class `Primitives`:
//
//   executor                          the memory of all arrays
//   for_each(count, body)             body(k) for all k < count, in any order
//   for_each_term(start, rows, terms, body)   body(row, k) for start[row] <= k < start[row + 1]
//   scan(counts)                      exclusive sums in place; returns the last
//   sort(keys, values, limit)         stable, by keys below the limit
//   find_levels(dependencies)         0 for a node that needs none, else one above all it needs
#pragma once

#include <utility>

#include "iterative/triangular/schedule.hpp"

namespace sungpu::triangular {

struct Dependencies {
  int nodes() const { return static_cast<int>(start.size()) - 1; }
  int terms() const { return static_cast<int>(needed.size()); }

  Buffer<int> row, start;      // of each node
  Buffer<int> needed, origin;  // of each term; a node needs nodes before it, in rising order
};

// Returns the exclusive prefix sums of count(0), ..., count(items - 1) in an array of items + 1
// elements, and also the total.
template <class Primitives, class Count>
std::pair<Buffer<int>, int> offsets(const Primitives& run, int items, const Count& count) {
  Buffer<int> sums(run.executor, items + 1);
  int* sum = sums.data();
  run.for_each(items + 1, [=] SUNGPU_HOST_DEVICE(int k) { sum[k] = k < items ? count(k) : 0; });
  const int total = run.scan(sums);
  return {std::move(sums), total};
}

// The entries of a square CSR pattern, sorted by column. `start` holds the first entry of each
// column. For each entry, `row` holds its row, and `term` holds its index in the original CSR
// order.
struct Columns {
  Buffer<int> start, row, term;
};

template <class Primitives>
Columns by_columns(const Primitives& run, const Buffer<int>& starts, const Buffer<int>& columns) {
  const int size = static_cast<int>(starts.size()) - 1;
  const int terms = static_cast<int>(columns.size());
  Columns result{{run.executor, starts.size()},
                 {run.executor, columns.size()},
                 {run.executor, columns.size()}};
  Buffer<int> keys(run.executor, terms);
  run.executor->copy(keys.data(), columns.data(), keys.bytes());
  int* unsorted = result.term.data();
  run.for_each(terms, [=] SUNGPU_HOST_DEVICE(int k) { unsorted[k] = k; });
  run.sort(keys, result.term, size);

  const int *key = keys.data(), *term = result.term.data(), *row_start = starts.data();
  int *start = result.start.data(), *row = result.row.data();
  run.for_each(size + 1,
               [=] SUNGPU_HOST_DEVICE(int j) { start[j] = first_at_least(key, 0, terms, j); });
  run.for_each(terms, [=] SUNGPU_HOST_DEVICE(int k) {
    row[k] = first_at_least(row_start, 0, size, term[k] + 1) - 1;
  });
  return result;
}

// Returns the off-diagonal entries of the stored triangle, row by row. If the solve runs from the
// last row to the first, rows and columns are numbered in reverse. The triangle that is solved is
// therefore always lower triangular. If `part.transposed` is set, the caller must still transpose
// the result to obtain that triangle.
template <class Primitives>
Dependencies select_triangle(const Primitives& run, PatternView pattern, int blocks, Part part) {
  const int rows = blocks * pattern.n;
  const bool mirrored = part.upper != part.transposed;
  auto [starts, terms] = offsets(run, rows, [=] SUNGPU_HOST_DEVICE(int node) {
    const int i = (mirrored ? rows - 1 - node : node) % pattern.n;
    return part.upper ? pattern.row_start[i + 1] - pattern.diagonal[i] - 1
                      : pattern.diagonal[i] - pattern.row_start[i];
  });
  Dependencies graph{{run.executor, std::size_t{1} * rows},
                     std::move(starts),
                     {run.executor, std::size_t{1} * terms},
                     {run.executor, std::size_t{1} * terms}};

  const int* start = graph.start.data();
  int *row = graph.row.data(), *needed = graph.needed.data(), *origin = graph.origin.data();
  run.for_each(rows,
               [=] SUNGPU_HOST_DEVICE(int node) { row[node] = mirrored ? rows - 1 - node : node; });
  run.for_each_term(start, rows, terms, [=] SUNGPU_HOST_DEVICE(int node, int k) {
    const int block = row[node] / pattern.n;
    const int i = row[node] % pattern.n;
    const int entry = (part.upper ? pattern.diagonal[i] + 1 : pattern.row_start[i]) +
                      (mirrored ? start[node + 1] - 1 - k : k - start[node]);
    const int column = block * pattern.n + pattern.column[entry];
    needed[k] = mirrored ? rows - 1 - column : column;
    origin[k] = block * pattern.entries() + entry;
  });
  return graph;
}

template <class Primitives>
Dependencies without_dead_terms(const Primitives& run, Dependencies all, const bool* live) {
  const int *old_needed = all.needed.data(), *old_origin = all.origin.data();
  const auto [live_before, terms] = offsets(
      run, all.terms(), [=] SUNGPU_HOST_DEVICE(int k) { return live[old_origin[k]] ? 1 : 0; });
  Dependencies graph{std::move(all.row),
                     std::move(all.start),
                     {run.executor, std::size_t{1} * terms},
                     {run.executor, std::size_t{1} * terms}};

  const int* before = live_before.data();
  int *start = graph.start.data(), *needed = graph.needed.data(), *origin = graph.origin.data();
  run.for_each(graph.nodes() + 1, [=] SUNGPU_HOST_DEVICE(int i) { start[i] = before[start[i]]; });
  run.for_each(all.terms(), [=] SUNGPU_HOST_DEVICE(int k) {
    if (before[k] == before[k + 1]) return;
    needed[before[k]] = old_needed[k];
    origin[before[k]] = old_origin[k];
  });
  return graph;
}

template <class Primitives>
Dependencies transposed(const Primitives& run, Dependencies graph) {
  Columns columns = by_columns(run, graph.start, graph.needed);
  const int* origin = graph.origin.data();
  int* term = columns.term.data();
  run.for_each(graph.terms(), [=] SUNGPU_HOST_DEVICE(int k) { term[k] = origin[term[k]]; });
  return {std::move(graph.row), std::move(columns.start), std::move(columns.row),
          std::move(columns.term)};
}

// How a long row is cut into *pieces*, which are partial sums that can be computed in parallel. A
// piece has about as many entries as the row has pieces, which minimises the time to sum the pieces
// and then the row. The row itself keeps its last entries, because their unknowns are likely to be
// solved last.
struct Cut {
  static constexpr int kLongestWhole = 256;

  SUNGPU_HOST_DEVICE explicit Cut(int terms) : length(terms) {
    while (size < length / size) size *= 2;
    pieces = length <= kLongestWhole ? 0 : ceil_div(length, size) - 1;
  }

  // The index, among the row's entries, at which piece p begins. With p == `pieces`, the result is
  // the first of the entries that the row keeps for itself.
  SUNGPU_HOST_DEVICE int begin(int p) const {
    return p == 0 ? 0 : length - (pieces + 1 - p) * size;
  }

  int length, size = kTermsPerLane * kTaskLanes, pieces;
};

// Cuts long rows into pieces, each of which becomes a node that holds a partial sum. A row's pieces
// are numbered just before the row. The row gets one extra term for each piece, which adds that
// piece's result. These extra terms come just after the terms that the row keeps.
template <class Primitives>
Dependencies with_long_rows_cut(const Primitives& run, Dependencies whole) {
  const int rows = whole.nodes();
  const int *old_row = whole.row.data(), *old_start = whole.start.data();
  const auto [pieces_before, pieces] = offsets(run, rows, [=] SUNGPU_HOST_DEVICE(int i) {
    return Cut(old_start[i + 1] - old_start[i]).pieces;
  });
  if (pieces == 0) return whole;

  const std::size_t nodes = rows + pieces;
  const std::size_t terms = whole.terms() + pieces;
  Dependencies cut{{run.executor, nodes},
                   {run.executor, nodes + 1},
                   {run.executor, terms},
                   {run.executor, terms}};
  const int *before = pieces_before.data(), *old_needed = whole.needed.data();
  const int* old_origin = whole.origin.data();
  int *row = cut.row.data(), *start = cut.start.data();
  int *needed = cut.needed.data(), *origin = cut.origin.data();

  run.for_each_term(old_start, rows, whole.terms(), [=] SUNGPU_HOST_DEVICE(int i, int k) {
    needed[k + before[i]] = old_needed[k] + before[old_needed[k] + 1];
    origin[k + before[i]] = old_origin[k];
  });
  run.for_each_term(before, rows, pieces, [=] SUNGPU_HOST_DEVICE(int i, int piece) {
    const Cut of_row(old_start[i + 1] - old_start[i]);
    row[i + piece] = kPiece;
    start[i + piece] = old_start[i] + before[i] + of_row.begin(piece - before[i]);
    needed[old_start[i + 1] + piece] = i + piece;
    origin[old_start[i + 1] + piece] = kLink;
  });
  run.for_each(rows, [=] SUNGPU_HOST_DEVICE(int i) {
    const Cut of_row(old_start[i + 1] - old_start[i]);
    row[i + before[i + 1]] = old_row[i];
    start[i + before[i + 1]] = old_start[i] + before[i] + of_row.begin(of_row.pieces);
    if (i == rows - 1) start[nodes] = static_cast<int>(terms);
  });
  return cut;
}

template <class Primitives>
Dependencies find_dependencies(const Primitives& run, const Entries& entries, Part part) {
  Dependencies graph = select_triangle(run, entries.pattern, entries.blocks, part);
  if (entries.live != nullptr) graph = without_dead_terms(run, std::move(graph), entries.live);

  if (part.transposed) graph = transposed(run, std::move(graph));
  return with_long_rows_cut(run, std::move(graph));
}

}  // namespace sungpu::triangular
