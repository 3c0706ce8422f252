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

  // Solves with the factors. The unknown of pivot k is kept in x[column_of[k]] throughout. The
  // backward sweep solves for D x, where D holds the pivots, and divides by D only at the end.
  // Dividing during the sweep would be a race: one thread would write the unknown that all the
  // others are reading.
  SUNGPU_HOST_DEVICE void solve(const double* b, double* x) const {
    const auto unknown = [&](int k) -> double& { return x[column_of[k]]; };
    const auto subtract_column = [&](int k, int begin, int end, double known) {
      const double* entries = column(k);
      Team::for_each(begin, end, [&](int i) { unknown(i) -= entries[i] * known; });
      Team::sync();
    };
    Team::for_each(0, n_, [&](int k) { unknown(k) = b[row_of[k]]; });
    Team::sync();
    for (int k = 0; k + 1 < n_; ++k) subtract_column(k, k + 1, n_, unknown(k));
    for (int k = n_ - 1; k > 0; --k) subtract_column(k, 0, k, unknown(k) * column(k)[k]);
    Team::for_each(0, n_, [&](int k) { unknown(k) *= column(k)[k]; });
    Team::sync();
  }

  // After factor(), a column holds its part of U, then the inverse of its pivot, and then its part
  // of L without the unit diagonal.
  SUNGPU_HOST_DEVICE double* column(int j) const {
    return values_ + std::ptrdiff_t{j} * dense_pitch(n_);
  }

  int* const row_of;     // pivot k comes from row row_of[k] of the block
  int* const column_of;  // pivot k comes from column column_of[k] of the block

 private:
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
