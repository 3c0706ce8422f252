// Partial pivoting for a small block, as a dense square: P A = L U.
#pragma once

#include <cmath>
#include <cstddef>

#include "block_health.hpp"
#include "repair/scaled_block.hpp"

namespace sungpu::repair {

inline constexpr int kLargestDense = 160;

// An odd pitch spreads a row over the banks of shared memory.
SUNGPU_HOST_DEVICE constexpr int dense_pitch(int n) { return n | 1; }
SUNGPU_HOST_DEVICE constexpr int dense_size(int n) { return dense_pitch(n) * n; }

template <class Team>
class DenseLu {
 public:
  static constexpr double kMostCorrection = 1e-4;

  SUNGPU_HOST_DEVICE DenseLu(int n, double* values, int* row_of)
      : n_(n), values_(values), row_of_(row_of) {}

  // Scales and factors a loaded block, and returns its verdict.
  SUNGPU_HOST_DEVICE int factor(const ScaledBlock<Team>& block, double* work) const {
    Team::for_each(0, dense_size(n_), [&](int k) { values_[k] = 0; });
    Team::for_each(0, n_, [&](int i) { row_of_[i] = i; });
    Team::sync();
    const auto spread = [&](int i, int j, double value) { column(j)[i] = value; };
    block.for_each_entry(spread);
    block.scale(Lines{values_, n_, 1, dense_pitch(n_)}, Lines{values_, n_, dense_pitch(n_), 1});
    block.for_each_entry(spread);
    for (int k = 0; k < n_; ++k) {
      if (!exchange_rows(k)) return verdict::bad_pivot(row_of_[k]);
      eliminate(k);
    }

    Bid worst{-HUGE_VAL, 0};
    Team::for_each(0, n_, [&](int k) {
      double subtracted = 0;
      for (int j = 0; j < k; ++j) subtracted += std::fabs(column(j)[k] * column(k)[j]);
      worst = worst.against({-block.quality(column(k)[k], subtracted, row_of_[k], k), k});
      column(k)[k] = 1 / column(k)[k];
    });
    worst = Team::best(worst);
    const bool regular =
        -worst.value * kMostCancellation >= 1 && block.refinement_converges(*this, work);
    return regular ? verdict::kRepaired : verdict::bad_pivot(row_of_[worst.index]);
  }

  // The backward sweep finds D x, so that no step writes the unknown that all are reading.
  SUNGPU_HOST_DEVICE void solve(const double* b, double* x) const {
    Team::for_each(0, n_, [&](int k) { x[k] = b[row_of_[k]]; });
    Team::sync();
    for (int k = 0; k + 1 < n_; ++k) subtract_column(k, k + 1, n_, x[k], x);
    for (int k = n_ - 1; k > 0; --k) subtract_column(k, 0, k, x[k] * column(k)[k], x);
    Team::for_each(0, n_, [&](int k) { x[k] *= column(k)[k]; });
    Team::sync();
  }

 private:
  struct Lines {
    template <class Visit>
    SUNGPU_HOST_DEVICE void operator()(int line, const Visit& visit) const {
      for (int k = 0, place = line * between_lines; k < n; ++k, place += within_line)
        visit(k, values[place]);
    }

    const double* values;
    int n, between_lines, within_line;
  };

  SUNGPU_HOST_DEVICE double* column(int j) const {
    return values_ + std::ptrdiff_t{j} * dense_pitch(n_);
  }

  // False if the column has no pivot.
  SUNGPU_HOST_DEVICE bool exchange_rows(int k) const {
    Bid pivot{0, k};
    Team::for_each(k, n_, [&](int i) { pivot = pivot.against({std::fabs(column(k)[i]), i}); });
    pivot = Team::best(pivot);
    const auto swap = [&](auto* line) {
      const auto kept = line[k];
      line[k] = line[pivot.index];
      line[pivot.index] = kept;
    };
    Team::for_each(0, n_ + 1, [&](int j) { j < n_ ? swap(column(j)) : swap(row_of_); });
    Team::sync();
    return pivot.value > 0;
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

  SUNGPU_HOST_DEVICE void subtract_column(int k, int begin, int end, double known,
                                          double* x) const {
    const double* entries = column(k);
    Team::for_each(begin, end, [&](int i) { x[i] -= entries[i] * known; });
    Team::sync();
  }

  int n_;
  double* values_;  // L with its unit diagonal left out, the inverse pivots, and U
  int* row_of_;     // each pivot
};

}  // namespace sungpu::repair
