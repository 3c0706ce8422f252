// The kernels that test whether a difference-quotient Jacobian's pattern lacks an entry. A *test*
// perturbs many unknowns at once, and compares the function's change with the change that the
// Jacobian predicts. Each kernel is called once for every block and every i < n, in any order.
#pragma once

#include <cmath>
#include <cstdint>

#include "jacobian/difference_kernels.hpp"
#include "pivoting/regularity.hpp"

namespace sungpu {

// Describes one test: it perturbs (moves) the unknowns of the columns from `first` up to, but not
// including, `end`. `draw` seeds the random sizes of the moves.
struct TestMove {
  static constexpr int kNoRow = -1;

  // Returns the fraction of its increment by which unknown j moves: 0 if it is not moved, and
  // otherwise a random number from 0.25 to 1. Equal fractions could hide a missing entry. Its
  // effect is included in the quotient of another column that was perturbed together with it (a
  // column of the same colour), so the Jacobian would still predict the function's change.
  SUNGPU_HOST_DEVICE double share(const PatternView& pattern, int j) const {
    const int entry = spared_row != kNoRow ? pattern.find(spared_row, j) : -1;
    if (j < first || j >= end || (entry >= 0 && pattern.stored(entry))) return 0;
    const std::uint64_t bits = pivoting::scrambled(std::uint64_t{draw} << 32 | unsigned(j));
    return 0.25 + 0.75 * 0x1p-53 * static_cast<double>(bits >> 11);
  }

  int first, end;
  // If this is not kNoRow, only this row is tested, and the columns in which it stores an entry are
  // not moved.
  int spared_row;
  unsigned draw;
};

// Writes a perturbed vector to `to`: each unknown of `from`, plus `factor` times the test's
// fraction of that unknown's increment.
struct MoveForTest {
  SUNGPU_HOST_DEVICE void operator()(BatchShape shape, std::int64_t block, int i) const {
    const std::int64_t k = shape.at(block, i);
    to[k] = from[k] + factor * move.share(pattern, i) * increments[k];
  }

  PatternView pattern;
  TestMove move;
  double factor;
  const double *increments, *from;
  double* to;
};

// The rows that may lack an entry. Each array has an element for each row of the pattern. The
// element is 1 + the index of some block in which the row is suspect, or 0 if it is suspect in no
// block.
struct Suspects {
  // The row changed more while the quotients were taken than its stored entries account for. So it
  // changed under a group of columns (a colour) in which it stores no entry.
  int* unexplained;
  int* mispredicted;  // the Jacobian does not predict the row's change in the test
};

// Compares the function's change under a test's perturbation with the change that the Jacobian
// predicts, and records the rows that disagree in `suspects`.
struct CompareWithTest {
  // If the increments are small, curvature and rounding cause less than this fraction of a row's
  // change. A smaller disagreement is therefore ignored.
  static constexpr double kTolerance = 1e-6;

  SUNGPU_HOST_DEVICE void operator()(BatchShape shape, std::int64_t block, int i) const {
    const PatternView& pattern = j.pattern;
    if (move.spared_row != TestMove::kNoRow && i != move.spared_row) return;
    double predicted = 0, explained = 0, curvature = 0;
    int stored = 0;
    for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
      const std::int64_t column = shape.at(block, pattern.column[entry]);
      const double change = j.value(block, entry) * increments[column];
      const double term = change * move.share(pattern, pattern.column[entry]);
      predicted += term;
      explained += fabs(change);
      // If an increment is large compared with its unknown, the difference quotient is inaccurate,
      // so the row is allowed a larger disagreement.
      curvature += fabs(term) * fmin(2.0, 16 * fabs(increments[column] / y[column]));
      stored += pattern.stored(entry) ? 1 : 0;
    }
    if (stored == shape.n) return;

    const std::int64_t row = shape.at(block, i);
    const double noise = kTolerance * explained + 64 * kRoundoff * fabs(base[row]);
    if (changes[row] > explained + noise) note(suspects.unexplained[i], block);
    if (fabs(moved[row] - base[row] - predicted) > noise + curvature) {
      note(suspects.mispredicted[i], block);
    }
  }

  // Marks a row as suspect in this block. Threads of several blocks may write the same element at
  // once. That race is harmless, because any one suspect block will do.
  SUNGPU_HOST_DEVICE static void note(int& suspect, std::int64_t block) {
#ifdef __CUDA_ARCH__
    suspect = static_cast<int>(block) + 1;
#else
    __atomic_store_n(&suspect, static_cast<int>(block) + 1, __ATOMIC_RELAXED);
#endif
  }

  MatrixView j;
  TestMove move;
  const double *y, *increments, *base, *moved;
  // For each row, the sum of its absolute changes over all evaluations that gave the quotients.
  const double* changes;
  Suspects suspects;
};

}  // namespace sungpu
