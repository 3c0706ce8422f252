// The steps of testing a difference Jacobian for entries that its pattern lacks. Like those of
// jacobian/difference_kernels.hpp, each is called with every block and every i < n, in any order.
#pragma once

#include <cmath>
#include <cstdint>

#include "jacobian/difference_kernels.hpp"
#include "pivoting/regularity.hpp"

namespace sungpu {

// The columns that a test moves at once, and how far.
struct TestMove {
  static constexpr int kNoRow = -1;

  // Returns the fraction of its increment by which column j moves. The fractions are random. If
  // they were equal, a missing entry that was credited to another column of the same colour would
  // still predict the result.
  SUNGPU_HOST_DEVICE double share(const PatternView& pattern, int j) const {
    const int entry = spared_row != kNoRow ? pattern.find(spared_row, j) : -1;
    if (j < first || j >= end || (entry >= 0 && pattern.stored(entry))) return 0;
    const std::uint64_t bits = pivoting::scrambled(std::uint64_t{draw} << 32 | unsigned(j));
    return 0.25 + 0.75 * 0x1p-53 * static_cast<double>(bits >> 11);
  }

  int first, end;
  int spared_row;  // the columns that this row stores are not moved
  unsigned draw;
};

// Copies `from` to `to`, and adds `factor` times the test's move.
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

// Each array has an element for each row of the pattern: 1 + the index of some block in which the
// row is suspect, or 0 if there is none.
struct Suspects {
  int* unexplained;   // the row changed under a colour in which it stores no entry
  int* mispredicted;  // the Jacobian does not predict the row's change in the test
};

// Compares the function's change under a test with what the Jacobian predicts.
struct CompareWithTest {
  // Curvature and rounding cause less than this share of a row's change, if increments are small.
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
      // An increment that is large beside its unknown gives a coarse quotient.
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

  // Several blocks may write the same element at once. It does not matter which of them wins.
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
  const double* changes;  // the sizes of each row's changes, summed over the colours
  Suspects suspects;
};

}  // namespace sungpu
