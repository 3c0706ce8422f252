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

  // Returns the largest magnitude in `lower` and `upper`. That number is the growth factor of the
  // elimination, because the largest entry of the scaled block is about 1.
  double largest_entry() const;

  SparseRows lower, upper, coupling;

  // The range [first, end) of each part's pivots. In a part's rows, `coupling` has entries only in
  // the columns of parts that come earlier in this list, so a solve takes the parts in this order.
  std::vector<std::pair<int, int>> parts;
  std::vector<int> pivot_row, pivot_column;
};

using HostBlock = repair::ScaledBlock<OneThread>;

// Each function below takes a scaled block, and `row_of`, where row_of[j] is the row that the
// matching (see matching.hpp) has paired with column j. A singular block may get a zero pivot.

// These two functions do partial pivoting with KLU. The first exchanges columns, but keeps the
// matching's entry as the pivot if it is at least a tenth of the largest in its row. The second
// exchanges rows, and always takes the largest entry of the column.
RowFactors factor_with_column_exchanges(const HostBlock& block, const std::vector<int>& row_of);
RowFactors factor_with_row_exchanges(const HostBlock& block, const std::vector<int>& row_of);

// Stores the block as a dense square, and factors it with rook pivoting; see dense_lu.hpp.
RowFactors factor_densely(const HostBlock& block, const std::vector<int>& row_of);

}  // namespace sungpu::pivoting
