// One row of ILU(0) or IC(0), for both back ends (Saad, Iterative Methods, section 10.3).
//
// The lanes that share a row form a `RowTeam`, which must have these members: `lane` and `lanes`;
// sync(), which orders the lanes' memory accesses; sum(value), which sums over the lanes; and
// await(row), which returns once that row is factored.
#pragma once

#include <cmath>

#include "iterative/triangular/backend.hpp"

namespace sungpu::triangular {

// One block of IncompleteFactors.
struct FactorBlock {
  SUNGPU_HOST_DEVICE bool counts(int entry) const { return live == nullptr || live[entry]; }

  int first_row;
  double* values;
  const bool* live;
};

struct EntryRange {
  SUNGPU_HOST_DEVICE int size() const { return end - begin; }

  int begin, end;
};

// Calls visit(a, b) for each pair of entries, one from each range, that have the same column. The
// lanes of `team` divide the shorter range among themselves, and look for each of its columns in
// the longer range. If the longer range is much longer, they use binary search rather than a scan,
// so that one dense row does not make the work quadratic.
template <class RowTeam, class Visit>
SUNGPU_HOST_DEVICE void for_each_match(const RowTeam& team, const int* column, EntryRange a,
                                       EntryRange b, const Visit& visit) {
  constexpr int kMostToStepOver = 4;  // on average
  const bool walk_a = a.size() < b.size();
  const EntryRange shorter = walk_a ? a : b;
  const EntryRange longer = walk_a ? b : a;
  const bool search = longer.size() / kMostToStepOver > shorter.size() / team.lanes;
  int other = longer.begin;
  for (int k = shorter.begin + team.lane; k < shorter.end; k += team.lanes) {
    if (search) other = first_at_least(column, other, longer.end, column[k]);
    while (other < longer.end && column[other] < column[k]) ++other;
    if (other == longer.end) return;
    if (column[other] == column[k]) visit(walk_a ? k : other, walk_a ? other : k);
  }
}

// Computes row i of ILU(0). L has a unit diagonal, and U holds the pivots.
template <class RowTeam>
SUNGPU_HOST_DEVICE void factor_lu_row(const RowTeam& team, const PatternView& p, FactorBlock block,
                                      int i) {
  double* f = block.values;
  for (int entry = p.row_start[i]; entry < p.diagonal[i]; ++entry) {
    if (!block.counts(entry)) continue;
    const int k = p.column[entry];
    const EntryRange upper{p.diagonal[k] + 1, p.row_start[k + 1]};
    team.await(block.first_row + k);
    const double multiplier = f[entry] / f[upper.begin - 1];
    for_each_match(team, p.column, {entry + 1, p.row_start[i + 1]}, upper,
                   [&](int mine, int theirs) {
                     if (block.counts(mine) || mine == p.diagonal[i])
                       f[mine] -= multiplier * f[theirs];
                   });
    team.sync();
    if (team.lane == 0) f[entry] = multiplier;
  }
}

// Computes row i of IC(0). A pivot that is not positive is stored as zero.
template <class RowTeam>
SUNGPU_HOST_DEVICE void factor_cholesky_row(const RowTeam& team, const PatternView& p,
                                            FactorBlock block, int i) {
  double* f = block.values;
  double pivot = f[p.diagonal[i]];
  for (int entry = p.row_start[i]; entry < p.diagonal[i]; ++entry) {
    if (!block.counts(entry)) continue;
    const int k = p.column[entry];
    const EntryRange lower{p.row_start[k], p.diagonal[k]};
    team.await(block.first_row + k);
    double product = 0;
    for_each_match(team, p.column, {p.row_start[i], entry}, lower,
                   [&](int mine, int theirs) { product += f[mine] * f[theirs]; });
    product = team.sum(product);
    if (team.lane == 0) {
      f[entry] = (f[entry] - product) / f[lower.end];
      pivot -= f[entry] * f[entry];
    }
    team.sync();
  }
  team.sync();
  if (team.lane == 0) f[p.diagonal[i]] = pivot <= 0 ? 0 : std::sqrt(pivot);
}

// Factors one row. `row` is block * n + i.
template <class RowTeam>
SUNGPU_HOST_DEVICE void factor_row(const RowTeam& team, const IncompleteFactors& factors, int row) {
  const auto& [pattern, blocks, live] = factors.entries;
  const int i = row % pattern.n;
  const int first = row / pattern.n * pattern.entries();
  const FactorBlock block{row - i, factors.values + first,
                          live != nullptr ? live + first : nullptr};
  factors.cholesky ? factor_cholesky_row(team, pattern, block, i)
                   : factor_lu_row(team, pattern, block, i);
}

}  // namespace sungpu::triangular
