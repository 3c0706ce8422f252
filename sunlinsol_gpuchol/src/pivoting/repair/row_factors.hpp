// The pivoted factors of one large block on the host, and the ways to find them.
#pragma once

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

  // Zero if it is not stored.
  double diagonal(int k) const;

  // Of a square matrix. Its rows are sorted.
  SparseRows transposed() const;

  std::vector<int> start{0}, index;
  std::vector<double> value;
};

// A(pivot_row, pivot_column) = lower upper + coupling. The first two are block diagonal, and the
// third holds what lies outside their diagonal blocks, here called *parts*.
struct RowFactors {
  struct Part {
    int begin, end;
  };

  int size() const { return static_cast<int>(pivot_row.size()); }
  double pivot(int k) const { return lower.diagonal(k) * upper.diagonal(k); }

  // In size. That is the growth, since the scaled block's own is about 1.
  double largest_entry() const;

  SparseRows lower, upper, coupling;
  std::vector<Part> parts;  // each is coupled to earlier ones alone
  std::vector<int> pivot_row, pivot_column;
};

using HostBlock = repair::ScaledBlock<OneThread>;

// Each takes a scaled block, and the row that is paired with each column. A singular block may get
// a zero pivot.

// Partial pivoting by KLU. The first exchanges columns, but keeps a paired entry that has
// a tenth of its row's largest. The second exchanges rows, and always takes the largest
// entry.
RowFactors factor_with_column_exchanges(const HostBlock& block, const std::vector<int>& row_of);
RowFactors factor_with_row_exchanges(const HostBlock& block, const std::vector<int>& row_of);

// Rook pivoting on a dense square.
RowFactors factor_densely(const HostBlock& block, const std::vector<int>& row_of);

}  // namespace sungpu::pivoting
