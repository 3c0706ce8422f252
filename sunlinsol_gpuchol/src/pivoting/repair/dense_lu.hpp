// Factors a block as a dense square with rook pivoting: P A Q = L U.
//
// A pivot must be nearly the largest entry of both its row and its column. That keeps growth small
// even where partial pivoting lets it double at every step (Foster, 1997).
#pragma once

#include <cmath>
#include <cstddef>

#include "pivoting/repair/scaled_block.hpp"

namespace sungpu::repair {

// A block with at most this many unknowns is repaired as a dense square. A larger one is factored
// on the host; see host_pivoting.hpp.
inline constexpr int kLargestDense = 160;

// The distance in memory from one column to the next, in elements. It is odd, so that the elements
// of a row fall into different banks of shared memory.
SUNGPU_HOST_DEVICE constexpr int dense_pitch(int n) { return n | 1; }
SUNGPU_HOST_DEVICE constexpr int dense_size(int n) { return dense_pitch(n) * n; }

template <class Team>
class DenseLu {
 public:
  static constexpr int kIndexVectors = 2;

  struct Outcome {
    bool complete;    // false if a pivot was zero
    int weakest_row;  // the block's row that has the smallest pivot
  };

  SUNGPU_HOST_DEVICE DenseLu(int n, double* values, int* indices)
      : row_of(indices), column_of(indices + n), n_(n), values_(values) {}

  // Factors a scaled block. paired_row[j] is the row that the matching has paired with column j.
  // `paired_row` may be the same array as the member `row_of`.
  SUNGPU_HOST_DEVICE Outcome factor(const ScaledBlock<Team>& block, const int* paired_row) const {
    int* new_row = column_of;
    Team::for_each(0, dense_size(n_), [&](int k) { values_[k] = 0; });
    Team::for_each(0, n_, [&](int k) { new_row[row_of[k] = paired_row[k]] = k; });
    Team::sync();
    block.for_each_entry([&](int i, int j, double value) { column(j)[new_row[i]] = value; });
    Team::for_each(0, n_, [&](int k) { column_of[k] = k; });

    for (int k = 0; k < n_; ++k) {
      if (!choose_pivot(k)) return {false, row_of[k]};
      eliminate(k);
    }
    Candidate weakest{-HUGE_VAL, 0};
    Team::for_each(0, n_, [&](int k) {
      weakest = weakest.against({-std::fabs(column(k)[k]), k});
      column(k)[k] = 1 / column(k)[k];
    });
    weakest = Team::best(weakest);
    return {std::isfinite(1 / weakest.value), row_of[weakest.index]};
  }

  // Solves with the factors. The unknown of pivot k is kept in x[column_of[k]] throughout.
  SUNGPU_HOST_DEVICE void solve(const double* b, double* x) const {
    Team::for_each(0, n_, [&](int k) { x[column_of[k]] = b[row_of[k]]; });
    Team::sync();
    sweep<true>(x);
    sweep<false>(x);
  }

  // After factor(), a column holds its part of U, then the inverse of its pivot, and then its part
  // of L without the unit diagonal.
  SUNGPU_HOST_DEVICE double* column(int j) const {
    return values_ + std::ptrdiff_t{j} * dense_pitch(n_);
  }

  int* const row_of;     // pivot k comes from row row_of[k] of the block
  int* const column_of;  // pivot k comes from column column_of[k] of the block

 private:
  // A barrier for each pivot would take most of a GPU's time. So every thread solves for a few
  // pivots itself, and then subtracts their columns from its own rows.
  template <bool Forward>
  SUNGPU_HOST_DEVICE void sweep(double* x) const {
    constexpr int kPivots = 4;
    const auto nth = [&](int turn) { return Forward ? turn : n_ - 1 - turn; };
    for (int first = 0; first < n_; first += kPivots) {
      // Pivots beyond the last one repeat it, and their results are not used.
      int pivot[kPivots];     // NOLINT(modernize-avoid-c-arrays): kernels index it
      double known[kPivots];  // NOLINT(modernize-avoid-c-arrays)
      for (int p = 0; p < kPivots; ++p) {
        pivot[p] = nth(first + p < n_ ? first + p : n_ - 1);
        known[p] = x[column_of[pivot[p]]];
        for (int q = 0; q < p; ++q) known[p] -= column(pivot[q])[pivot[p]] * known[q];
        if (!Forward) known[p] *= column(pivot[p])[pivot[p]];
      }
      Team::for_each(Forward ? first + kPivots : 0, Forward ? n_ : n_ - first - kPivots,
                     [&](int i) {
                       double value = x[column_of[i]];
                       for (int p = 0; p < kPivots; ++p) value -= column(pivot[p])[i] * known[p];
                       x[column_of[i]] = value;
                     });
      Team::sync();
      for (int p = 0; p < kPivots; ++p) {
        if (Team::leads() && first + p < n_) x[column_of[pivot[p]]] = known[p];
      }
    }
    Team::sync();
  }

  // Brings a pivot to (k, k), or returns false if row k and column k have only zeros left. The
  // entry that the matching chose starts at (k, k), and is kept unless another entry of its row or
  // column is over kMostRatio times as large.
  SUNGPU_HOST_DEVICE bool choose_pivot(int k) const {
    constexpr double kMostRatio = 8;
    int i = k, j = k;
    for (double size = std::fabs(column(k)[k]);;) {
      // The largest entry of column j and row i. Index m means row m of the column, and index n_ +
      // m means column m of the row.
      Candidate largest{0, 0};
      Team::for_each(k, n_, [&](int m) {
        largest = largest.against({std::fabs(column(j)[m]), m});
        largest = largest.against({std::fabs(column(m)[i]), n_ + m});
      });
      largest = Team::best(largest);
      if (largest.value == 0) return false;
      if (largest.value <= kMostRatio * size) break;
      size = largest.value;
      (largest.index < n_ ? i : j) = largest.index % n_;
    }

    // The pivot is at (i, j), and must move to (k, k). Columns k and j are swapped, and so are rows
    // k and j, which keeps the matching's other entries on the diagonal. The last swap brings the
    // pivot's row from wherever it now is to row k.
    swap_columns(k, j);
    swap_rows(k, j);
    swap_rows(k, i == j ? k : i == k ? j : i);
    return true;
  }

  template <class T>
  SUNGPU_HOST_DEVICE static void swap(T& a, T& b) {
    const T kept = a;
    a = b;
    b = kept;
  }

  SUNGPU_HOST_DEVICE void swap_rows(int a, int b) const {
    if (a == b) return;
    Team::for_each(0, n_, [&](int j) { swap(column(j)[a], column(j)[b]); });
    if (Team::leads()) swap(row_of[a], row_of[b]);
    Team::sync();
  }

  SUNGPU_HOST_DEVICE void swap_columns(int a, int b) const {
    if (a == b) return;
    Team::for_each(0, n_, [&](int i) { swap(column(a)[i], column(b)[i]); });
    if (Team::leads()) swap(column_of[a], column_of[b]);
    Team::sync();
  }

  SUNGPU_HOST_DEVICE void eliminate(int k) const {
    double* multiplier = column(k);
    const double pivot = multiplier[k];
    Team::for_each(k + 1, n_, [&](int i) { multiplier[i] /= pivot; });
    Team::sync();
    Team::for_each_by_group(k + 1, n_, [&](int j) {
      double* target = column(j);
      const double u = target[k];
      if (u == 0) return;
      Team::for_each_by_lane(k + 1, n_, [&](int i) { target[i] -= multiplier[i] * u; });
    });
    Team::sync();
  }

  int n_;
  double* values_;
};

}  // namespace sungpu::repair
