// The pivoted factors of one block on the host, and three ways to compute them.
#pragma once

#include <utility>
#include <vector>

#include "pivoting/repair/scaled_block.hpp"

namespace sungpu::pivoting {

// A sparse matrix by rows.
struct SparseRows {
  int size() const { return static_cast<int>(start.size()) - 1; }

  void add(int j, double entry) {
    index.push_back(j);
    value.push_back(entry);
  }
  void end_row() { start.push_back(static_cast<int>(index.size())); }

  template <class Visit>
  void for_each_off_diagonal(int k, const Visit& visit) const {
    for (int e = start[k]; e < start[k + 1]; ++e) {
      if (index[e] != k) visit(index[e], value[e]);
    }
  }

  // Returns entry (k, k), or zero if that is not stored.
  double diagonal(int k) const;

  // The matrix must be square. Each row of the result is sorted.
  SparseRows transposed() const;

  std::vector<int> start{0}, index;
  std::vector<double> value;
};

// The factors satisfy A(pivot_row, pivot_column) = lower * upper + coupling. `lower` and `upper`
// are block diagonal, and their diagonal blocks are called *parts* here. `coupling` holds the
// entries that lie outside the parts.
struct RowFactors {
  int size() const { return static_cast<int>(pivot_row.size()); }
  double pivot(int k) const { return lower.diagonal(k) * upper.diagonal(k); }

  // Returns the largest magnitude in `lower` and `upper`. That measures the growth, because the
  // largest entry of the scaled block is about 1.
  double largest_entry() const;

  SparseRows lower, upper, coupling;

  // Each part's first pivot and its end. A part is coupled only to parts before it in this list.
  std::vector<std::pair<int, int>> parts;
  std::vector<int> pivot_row, pivot_column;
};

using HostBlock = repair::ScaledBlock<OneThread>;

// Each function below takes a scaled block, and the row that the matching has paired with each
// column. A singular block may get a zero pivot.

// These two do partial pivoting with KLU. The first exchanges columns, but keeps a paired entry
// that is at least a tenth of the largest in its row. The second exchanges rows, and always takes
// the largest entry of the column.
RowFactors factor_with_column_exchanges(const HostBlock& block, const std::vector<int>& row_of);
RowFactors factor_with_row_exchanges(const HostBlock& block, const std::vector<int>& row_of);

// Rook pivoting on a dense square.
RowFactors factor_densely(const HostBlock& block, const std::vector<int>& row_of);

}  // namespace sungpu::pivoting
