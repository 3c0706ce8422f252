#include "pivoting/repair/row_factors.hpp"

#include <klu.h>

#include <algorithm>
#include <cassert>
#include <climits>
#include <cmath>
#include <memory>
#include <new>
#include <numeric>

#include "core/error.hpp"
#include "pivoting/repair/dense_lu.hpp"
#include "symbolic/graph.hpp"

namespace sungpu::pivoting {
namespace {

[[noreturn]] void fail_for(int klu_status) {
  if (klu_status == KLU_OUT_OF_MEMORY) throw std::bad_alloc();
  if (klu_status == KLU_TOO_LARGE) {
    fail(Fault::no_memory, "a block needs row exchanges, and its factors would pass 2^31 entries");
  }
  fail(Fault::external, "KLU failed with status ", klu_status);
}

// Returns the block without its zeros, and with its rows moved so that the entries that the
// matching has chosen, (row_of[j], j), are on the diagonal.
SparseRows paired_rows(const HostBlock& block, const std::vector<int>& row_of) {
  SparseRows rows;
  for (const int i : row_of) {
    assert(i >= 0 && i < block.pattern.n);  // the matching has paired every column
    for (int e = block.pattern.row_start[i]; e < block.pattern.row_start[i + 1]; ++e) {
      if (block.values[e] != 0) rows.add(block.pattern.column[e], block.values[e]);
    }
    rows.end_row();
  }
  return rows;
}

SparseRows with_entries(int n, int entries) {
  // klu_extract() skips a factor if one of its arrays is null, as an empty vector's data may be.
  // The extra element keeps the vectors from being empty.
  return {std::vector<int>(n + 1), std::vector<int>(entries + 1), std::vector<double>(entries + 1)};
}

// KLU expects columns, so it factors the transpose of these rows. The columns that it returns are
// therefore the rows of our factors. It keeps a diagonal pivot whose size is at least `least_share`
// times that of the largest candidate.
RowFactors factor_by_klu(SparseRows rows, double least_share, bool mostly_diagonal) {
  klu_common common;
  klu_defaults(&common);
  common.scale = 0;
  common.tol = least_share;
  common.halt_if_singular = 0;
  // AMD (0) assumes diagonal pivots. COLAMD (1) bounds the fill for any pivots, but gives more fill
  // than AMD does when the pivots stay on the diagonal.
  common.ordering = mostly_diagonal ? 0 : 1;

  const int n = rows.size();
  const auto free_symbolic = [&](klu_symbolic* owned) { klu_free_symbolic(&owned, &common); };
  const auto free_numeric = [&](klu_numeric* owned) { klu_free_numeric(&owned, &common); };
  const std::unique_ptr<klu_symbolic, decltype(free_symbolic)> symbolic(
      klu_analyze(n, rows.start.data(), rows.index.data(), &common), free_symbolic);
  if (!symbolic) fail_for(common.status);
  const std::unique_ptr<klu_numeric, decltype(free_numeric)> numeric(
      klu_factor(rows.start.data(), rows.index.data(), rows.value.data(), symbolic.get(), &common),
      free_numeric);
  if (!numeric) fail_for(common.status);
  if (std::int64_t{numeric->lnz} + numeric->unz + numeric->nzoff >= INT_MAX)
    fail_for(KLU_TOO_LARGE);

  RowFactors f{with_entries(n, numeric->unz),
               with_entries(n, numeric->lnz),
               with_entries(n, numeric->nzoff),
               {},
               std::vector<int>(n),
               std::vector<int>(n)};
  std::vector<int> part_start(symbolic->nblocks + 1);
  klu_extract(numeric.get(), symbolic.get(), f.upper.start.data(), f.upper.index.data(),
              f.upper.value.data(), f.lower.start.data(), f.lower.index.data(),
              f.lower.value.data(), f.coupling.start.data(), f.coupling.index.data(),
              f.coupling.value.data(), f.pivot_column.data(), f.pivot_row.data(), nullptr,
              part_start.data(), &common);
  assert(part_start.front() == 0 && part_start.back() == n);
  for (int k = 0; k < symbolic->nblocks; ++k)
    f.parts.emplace_back(part_start[k], part_start[k + 1]);
  return f;
}

}  // namespace

double SparseRows::diagonal(int k) const {
  const auto end = index.begin() + start[k + 1];
  const auto found = std::find(index.begin() + start[k], end, k);
  return found != end ? value[found - index.begin()] : 0;
}

SparseRows SparseRows::transposed() const {
  SparseRows result = with_entries(size(), start.back());
  for (int e = 0; e < start.back(); ++e) ++result.start[index[e] + 1];
  std::partial_sum(result.start.begin(), result.start.end(), result.start.begin());
  std::vector<int> next = result.start;
  for (int i = 0; i < size(); ++i) {
    for (int e = start[i]; e < start[i + 1]; ++e) {
      result.index[next[index[e]]] = i;
      result.value[next[index[e]]++] = value[e];
    }
  }
  return result;
}

double RowFactors::largest_entry() const {
  double largest = 0;
  for (const SparseRows* rows : {&lower, &upper}) {
    for (const double entry : rows->value) {
      largest = std::isnan(entry) ? HUGE_VAL : std::max(largest, std::fabs(entry));
    }
  }
  return largest;
}

RowFactors factor_with_column_exchanges(const HostBlock& block, const std::vector<int>& row_of) {
  int moved = 0;
  for (int j = 0; j < block.pattern.n; ++j) moved += row_of[j] != j ? 1 : 0;
  RowFactors f = factor_by_klu(paired_rows(block, row_of), 0.1, moved <= block.pattern.n / 10);
  f.pivot_row = symbolic::composed(row_of, f.pivot_row);
  return f;
}

RowFactors factor_with_row_exchanges(const HostBlock& block, const std::vector<int>& row_of) {
  const RowFactors f = factor_by_klu(paired_rows(block, row_of).transposed(), 1, false);
  return {f.upper.transposed(),
          f.lower.transposed(),
          f.coupling.transposed(),
          {f.parts.rbegin(), f.parts.rend()},
          symbolic::composed(row_of, f.pivot_column),
          f.pivot_row};
}

RowFactors factor_densely(const HostBlock& block, const std::vector<int>& row_of) {
  using Lu = repair::DenseLu<OneThread>;
  const int n = block.pattern.n;
  std::vector<double> square(repair::dense_size(n));
  std::vector<int> indices(std::size_t{Lu::kIndexVectors} * n);
  const Lu lu(n, square.data(), indices.data());
  const bool complete = lu.factor(block, row_of.data()).complete;

  RowFactors f{{}, {}, {}, {{0, n}}, {lu.row_of, lu.row_of + n}, {lu.column_of, lu.column_of + n}};
  for (int i = 0; i < n; ++i) {
    f.lower.add(i, 1);
    f.upper.add(i, complete ? 1 / lu.column(i)[i] : lu.column(i)[i]);
    for (int j = 0; complete && j < n; ++j) {
      if (j != i && lu.column(j)[i] != 0) (j < i ? f.lower : f.upper).add(j, lu.column(j)[i]);
    }
    for (SparseRows* rows : {&f.lower, &f.upper, &f.coupling}) rows->end_row();
  }
  return f;
}

}  // namespace sungpu::pivoting
