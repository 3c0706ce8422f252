// The solver's own copy of a block that it repairs, that is, factors again with exchanges. This
// file has the work that dense and sparse factors share: scaling the block before it is factored,
// testing that it is not singular, and refining its solutions.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/batch_shape.hpp"
#include "core/team.hpp"
#include "matrix/pattern.hpp"
#include "pivoting/compensated.hpp"
#include "pivoting/regularity.hpp"
#include "pivoting/repair/matching.hpp"

namespace sungpu::repair {

// The block as R A C, where the diagonal scales R and C are powers of two, so that scaling rounds
// no value. The type Lu below is a DenseLu or a SparseLu of the scaled block.
template <class Team>
struct ScaledBlock {
  // The workspace has kWorkVectors vectors of n doubles, which are used first by the matching (see
  // matching.hpp) and later by the solves. The matching also needs kIndexVectors vectors of n ints.
  static constexpr int kWorkVectors = pivoting::BalancedMatching<Team>::kWorkVectors;
  static constexpr int kIndexVectors = pivoting::BalancedMatching<Team>::kIndexVectors;
  static_assert(kWorkVectors >= 5);

  SUNGPU_HOST_DEVICE void load(const MatrixView& a, std::int64_t block) const {
    Team::for_each(0, pattern.entries(), [&](int e) { values[e] = a.shifted(block, e, false); });
    Team::sync();
    Team::for_each(0, pattern.n, [&](int k) {
      values[pattern.diagonal[k]] = a.shifted(block, pattern.diagonal[k], true);
    });
    Team::sync();
  }

  // Scales the values that load() has copied, and sets row_of[j] to the row that the matching pairs
  // with column j. It returns -1 on success. Otherwise it returns a row that cannot be paired,
  // which means that the block is singular.
  template <class Frontier>
  // NOLINTNEXTLINE(readability-non-const-parameter): the matching writes to the arrays
  SUNGPU_HOST_DEVICE int scale(Frontier&& frontier, double* work, int* indices, int* row_of) const {
    const pivoting::BalancedMatching<Team> matching{pattern, values, work, indices, row_of};
    const int unpaired = matching.run(frontier);
    if (unpaired >= 0) return unpaired;
    matching.write_exponents(row_exponent, column_exponent);
    for_each_entry([&](int i, int j, double& value) {
      value = std::ldexp(value, row_exponent[i] + column_exponent[j]);
    });
    return unpaired;
  }

  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_entry(const Visit& visit) const {
    Team::for_each_by_group(0, pattern.n, [&](int i) {
      Team::for_each_by_lane(pattern.row_start[i], pattern.row_start[i + 1],
                             [&](int e) { visit(i, pattern.column[e], values[e]); });
    });
    Team::sync();
  }

  // Returns whether test solves prove the block regular. It runs the test of
  // pivoting/regularity.hpp with h = |A| c, where c estimates the size of each unknown. A regular
  // block may fail the test merely because c is a poor estimate. So after a failure, the magnitudes
  // of the last solution are added to c, and the test starts again. In effect this is the power
  // method for the c that suits the block best.
  template <class Lu>
  SUNGPU_HOST_DEVICE bool is_regular(const Lu& lu, double* work) const {
    constexpr int kMostStarts = 4;
    double* c = unknown_sizes_in(work);
    const double* z = solution_in(work);
    Team::for_each(0, pattern.n, [&](int j) { c[j] = 1; });
    const std::uint64_t seed = seed_of_block();

    int trial = 0;
    for (int start = 0; start < kMostStarts; ++start) {
      pivoting::Evidence evidence;
      for (int k = 0; k < pivoting::Evidence::kMostTrials && !evidence.is_hopeless(); ++k) {
        evidence.add(run_trial(lu, work, seed, trial++));
        if (evidence.proves_regular()) return true;
      }
      const double size = largest([&](int j) { return c[j] + std::fabs(z[j]); });
      Team::for_each(0, pattern.n,
                     [&](int j) { c[j] = std::fmax((c[j] + std::fabs(z[j])) / size, 0x1p-900); });
      Team::sync();
    }
    return false;
  }

  // Solves, and refines until every unknown has converged or the corrections stop shrinking. In the
  // scaled units, the first solution can be mostly error although refinement would converge, and
  // the first correction is then as large as the solution. So the first correction is applied
  // whatever its size. It is undone if the second correction is neither less than half as large nor
  // negligible.
  template <class Lu>
  SUNGPU_HOST_DEVICE void solve(const Lu& lu, double* work, BatchShape shape, std::int64_t block,
                                const double* b, double* x) const {
    constexpr int kMostSteps = 16;
    double* z = solution_in(work);
    const double* correction = correction_in(work);
    Team::for_each(0, pattern.n,
                   [&](int i) { work[i] = std::ldexp(b[shape.at(block, i)], row_exponent[i]); });
    Team::sync();
    lu.solve(work, z);

    double* unrefined = unknown_sizes_in(work);
    Team::for_each(0, pattern.n, [&](int j) { unrefined[j] = z[j]; });
    const double size = largest([&](int j) { return z[j]; });
    double last_change = HUGE_VAL;
    for (int step = 0; step < kMostSteps; ++step) {
      find_correction(lu, work);
      const double change = largest([&](int j) { return correction[j]; });
      const bool shrinks = change < last_change / 2;
      // Refinement stops if a correction neither shrinks nor is negligible. That can happen to a
      // very ill-conditioned block, which is accepted without test solves if only a Newton
      // iteration will use it.
      if (!shrinks && !(change <= 0x1p-40 * size)) {
        if (step == 1) z = unrefined;
        break;
      }
      apply_correction(work);
      const auto share = [&](int j) { return correction[j] == 0 ? 0 : correction[j] / z[j]; };
      if (!shrinks || largest(share) <= 0x1p-26) break;
      last_change = change;
    }
    Team::for_each(0, pattern.n,
                   [&](int j) { x[shape.at(block, j)] = std::ldexp(z[j], column_exponent[j]); });
    Team::sync();
  }

  const PatternView& pattern;
  double* values;  // one for each entry of the pattern
  int* row_exponent;
  int* column_exponent;

 private:
  // The solves use five vectors of `work`. The first is the right-hand side, and the next four
  // functions return the others.
  SUNGPU_HOST_DEVICE double* solution_in(double* work) const { return work + pattern.n; }
  SUNGPU_HOST_DEVICE double* residual_in(double* work) const {
    return solution_in(work) + pattern.n;
  }
  SUNGPU_HOST_DEVICE double* correction_in(double* work) const {
    return residual_in(work) + pattern.n;
  }
  SUNGPU_HOST_DEVICE double* unknown_sizes_in(double* work) const {
    return correction_in(work) + pattern.n;
  }

  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_in_row(int i, const Visit& visit) const {
    for (int e = pattern.row_start[i]; e < pattern.row_start[i + 1]; ++e) {
      visit(pattern.column[e], values[e]);
    }
  }

  SUNGPU_HOST_DEVICE std::uint64_t seed_of_block() const {
    std::uint64_t own = 0;
    Team::for_each(0, pattern.entries(),
                   [&](int e) { own += pivoting::seed_of_entry(e, values[e]); });
    return Team::total(own);
  }

  // Runs one test solve with a random right-hand side, and returns its misfit (the scaled residual
  // of pivoting/regularity.hpp). A misfit of 2^-20 or more may come from inaccurate factors rather
  // than from a nearly singular block. In that case the solution is refined once and measured
  // again.
  template <class Lu>
  SUNGPU_HOST_DEVICE double run_trial(const Lu& lu, double* work, std::uint64_t seed,
                                      int trial) const {
    const double* z = solution_in(work);
    const auto row_size = [&](int i) {
      double h = 0;
      for_each_in_row(i, [&](int j, double a) { h += std::fabs(a) * unknown_sizes_in(work)[j]; });
      return h;
    };
    const auto row_misfit = [&](int i) {
      pivoting::RowMisfit misfit(work[i]);
      for_each_in_row(i, [&](int j, double a) { misfit.add_entry(a, z[j]); });
      return misfit.relative_to(row_size(i));
    };
    Team::for_each(0, pattern.n,
                   [&](int i) { work[i] = row_size(i) * pivoting::cauchy_draw(seed, trial, i); });
    Team::sync();
    lu.solve(work, solution_in(work));
    const double misfit = largest(row_misfit);
    if (misfit < 0x1p-20) return misfit;
    find_correction(lu, work);
    apply_correction(work);
    return largest(row_misfit);
  }

  template <class Lu>
  SUNGPU_HOST_DEVICE void find_correction(const Lu& lu, double* work) const {
    const double* z = solution_in(work);
    Team::for_each(0, pattern.n, [&](int i) {
      CompensatedSum sum(work[i]);
      for_each_in_row(i, [&](int j, double a) { sum.subtract(a, z[j]); });
      residual_in(work)[i] = sum.value();
    });
    Team::sync();
    lu.solve(residual_in(work), correction_in(work));
  }

  SUNGPU_HOST_DEVICE void apply_correction(double* work) const {
    Team::for_each(0, pattern.n, [&](int j) { solution_in(work)[j] += correction_in(work)[j]; });
    Team::sync();
  }

  // Returns the largest |value_at(k)| for k < n, or infinity if any value is NaN.
  template <class Value>
  SUNGPU_HOST_DEVICE double largest(const Value& value_at) const {
    Candidate own{0, 0};
    Team::for_each(0, pattern.n, [&](int k) {
      const double value = value_at(k);
      own = own.against({std::isnan(value) ? HUGE_VAL : std::fabs(value), k});
    });
    return Team::best(own).value;
  }
};

}  // namespace sungpu::repair
