// The solver's own copy of a block that it repairs, and what is common to both kinds of factors for
// it: scaling before them, and refinement after.
#pragma once

#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "batch_shape.hpp"
#include "compensated.hpp"
#include "pattern.hpp"
#include "repair/team.hpp"

namespace sungpu::repair {

// With exchanges, a pivot that has lost more than this factor to cancellation shows a singular
// block.
inline constexpr double kMostCancellation = 1e11;

// As std::ilogb for a normal number, without a call or a branch.
SUNGPU_HOST_DEVICE inline int binary_exponent(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return static_cast<int>(bits >> 52 & 0x7ff) - 1023;
}

// R A C, where R and C hold powers of two, so that no value is rounded.
template <class Team>
struct ScaledBlock {
  static constexpr int kWorkVectors = 4;

  SUNGPU_HOST_DEVICE void load(const MatrixView& a, std::int64_t block) const {
    Team::for_each(0, pattern.entries(), [&](int e) { values[e] = a.shifted(block, e, false); });
    Team::sync();
    Team::for_each(0, pattern.n, [&](int k) {
      values[pattern.diagonal[k]] = a.shifted(block, pattern.diagonal[k], true);
      row_exponent[k] = column_exponent[k] = 0;
    });
    Team::sync();
  }

  // Partial pivoting is only as good as the scaling. Geometric means nearly undo whatever units
  // rows and columns came in, which the largest entries do not. But chemistry's negligible entries
  // drag them far off, so sweeps by the largest entries follow (Ruiz, 2001).
  //
  // rows(i, visit) calls visit(j, value) along a row of the loaded block; `columns` is its like.
  template <class Rows, class Columns>
  SUNGPU_HOST_DEVICE void scale(const Rows& rows, const Columns& columns) const {
    constexpr int kSweepsOfEach = 4;
    for (int sweep = 0; sweep < 2 * kSweepsOfEach; ++sweep) {
      balance(sweep < kSweepsOfEach, rows, row_exponent, column_exponent);
      balance(sweep < kSweepsOfEach, columns, column_exponent, row_exponent);
    }
    for_each_entry([&](int i, int j, double& value) {
      value = std::ldexp(value, row_exponent[i] + column_exponent[j]);
    });
  }

  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_entry(const Visit& visit) const {
    Team::for_each_by_group(0, pattern.n, [&](int i) {
      Team::for_each_by_lane(pattern.row_start[i], pattern.row_start[i + 1],
                             [&](int e) { visit(i, pattern.column[e], values[e]); });
    });
    Team::sync();
  }

  // How much of a pivot is left by cancellation: 0 if nothing, or if it has no inverse once
  // unscaled.
  SUNGPU_HOST_DEVICE double quality(double pivot, double subtracted, int i, int j) const {
    constexpr int kMostExponent = 1019;
    const double size = std::fabs(pivot);
    if (!(size > 0 && std::isfinite(size + subtracted))) return 0;
    const int exponent = std::ilogb(size) - row_exponent[i] - column_exponent[j];
    return exponent < -kMostExponent || exponent > kMostExponent
               ? 0
               : size / std::fmax(size, subtracted);
  }

  // Cancellation can be spread over several pivots, so that none shows it. But on a block that is
  // singular to working precision, refinement changes a solution as much as it is large.
  template <class Lu>
  SUNGPU_HOST_DEVICE bool refinement_converges(const Lu& lu, double* work) const {
    Team::for_each(0, pattern.n, [&](int i) { work[i] = probe_value(i); });
    Team::sync();
    lu.solve(work, solution_in(work));
    return refine(lu, work) <= Lu::kMostCorrection;
  }

  // One step of refinement, or a few more where the block is so ill-conditioned that it needs them.
  template <class Lu>
  SUNGPU_HOST_DEVICE void solve(const Lu& lu, double* work, BatchShape shape, std::int64_t block,
                                const double* b, double* x) const {
    constexpr int kMostSteps = 6;
    Team::for_each(0, pattern.n,
                   [&](int i) { work[i] = std::ldexp(b[shape.at(block, i)], row_exponent[i]); });
    Team::sync();
    lu.solve(work, solution_in(work));
    for (int step = 0; step < kMostSteps; ++step) {
      if (!(refine(lu, work) > 1e-7)) break;
    }
    Team::for_each(0, pattern.n, [&](int j) {
      x[shape.at(block, j)] = std::ldexp(solution_in(work)[j], column_exponent[j]);
    });
    Team::sync();
  }

  const PatternView& pattern;
  double* values;  // of the entries
  int* row_exponent;
  int* column_exponent;

 private:
  // Brings the geometric mean of each line's nonzero values to about 1, or else its largest value
  // half of the way there.
  template <class Lines>
  SUNGPU_HOST_DEVICE void balance(bool by_mean, const Lines& lines, int* exponent,
                                  const int* across) const {
    Team::for_each(0, pattern.n, [&](int line) {
      std::int64_t sum = 0;
      int count = 0;
      int largest = INT_MIN;
      lines(line, [&](int other, double value) {
        const bool counts = value != 0;
        const int size = binary_exponent(value) + across[other];
        sum += counts ? size : 0;
        count += counts ? 1 : 0;
        largest = counts && size > largest ? size : largest;
      });
      if (count == 0) return;
      exponent[line] = by_mean ? -static_cast<int>(std::rint(static_cast<double>(sum) / count))
                               : exponent[line] - (exponent[line] + largest) / 2;
    });
    Team::sync();
  }

  // The work vectors are the right-hand side, the solution, a residual and a correction.
  SUNGPU_HOST_DEVICE double* solution_in(double* work) const { return work + pattern.n; }

  // Returns by what share that changed the solution; NaN if it is zero or not finite.
  template <class Lu>
  SUNGPU_HOST_DEVICE double refine(const Lu& lu, double* work) const {
    double* x = solution_in(work);
    double* residual = x + pattern.n;
    double* correction = residual + pattern.n;
    Team::for_each(0, pattern.n, [&](int i) {
      CompensatedSum sum(work[i]);
      for (int e = pattern.row_start[i]; e < pattern.row_start[i + 1]; ++e)
        sum.subtract(values[e], x[pattern.column[e]]);
      residual[i] = sum.value();
    });
    Team::sync();
    lu.solve(residual, correction);
    const double size = largest(x);
    Team::for_each(0, pattern.n, [&](int j) { x[j] += correction[j]; });
    return largest(correction) / size;
  }

  // Infinite if any is not a number.
  SUNGPU_HOST_DEVICE double largest(const double* vector) const {
    Bid own{0, 0};
    Team::for_each(0, pattern.n, [&](int i) {
      own = own.against({std::isnan(vector[i]) ? HUGE_VAL : std::fabs(vector[i]), i});
    });
    return Team::best(own).value;
  }
};

}  // namespace sungpu::repair
