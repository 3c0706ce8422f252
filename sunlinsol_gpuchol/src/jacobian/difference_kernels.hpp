// The steps of a difference-quotient Jacobian, written once for both back ends. Each is called with
// every block and every i < n, in any order. Pointers are in the executor's memory.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/batch_shape.hpp"
#include "core/executor.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

inline constexpr double kRoundoff = 0x1p-52;
inline constexpr double kRootOfRoundoff = 0x1p-26;

// The arrays of a Colouring, in the executor's memory.
struct ColouringView {
  int colours;
  const int *of_column, *start, *slot;
};

// Chooses the increment of each unknown by CVODE's rules, or by IDA's if there is a slope.
struct ChooseIncrements {
  SUNGPU_HOST_DEVICE void operator()(BatchShape shape, std::int64_t block, int i) const {
    const std::int64_t k = shape.at(block, i);
    const double change = slope != nullptr ? step * slope[k] : 0;
    // An unknown that is zero has no scale but its tolerance. It gets at least the whole tolerance,
    // because a small fraction of it would be lost in rounding.
    const double floor = (y[k] == 0 ? fmax(least, 1.0) : least) / weights[k];
    double d = fmax(kRootOfRoundoff * fmax(fabs(y[k]), fabs(change)), floor);
    if (change < 0) d = -d;
    if (constraints != nullptr) {
      // 1 asks for y >= 0 and 2 for y > 0; -1 and -2 for the opposite signs.
      const double margin = (y[k] + d) * constraints[k];
      if (margin < 0 || (margin == 0 && fabs(constraints[k]) == 2)) d = -d;
    }
    increments[k] = (y[k] + d) - y[k];  // the increment that is left after rounding
  }

  const double *y, *weights;
  const double *slope, *constraints;  // or null
  double step;
  double least;  // in units of the tolerance
  double* increments;
};

// Copies `from` to `to`, and adds `factor` times the increments in the columns of one colour.
struct MoveColour {
  SUNGPU_HOST_DEVICE void operator()(BatchShape shape, std::int64_t block, int i) const {
    const std::int64_t k = shape.at(block, i);
    to[k] = colouring.of_column[i] == colour ? from[k] + factor * increments[k] : from[k];
  }

  ColouringView colouring;
  int colour;
  double factor;
  const double *increments, *from;
  double* to;
};

// Adds the size of row i's change to `changes`, and writes the quotient for entry number i of one
// colour. A colour's entries are in distinct rows, so there are at most n of them.
struct TakeQuotients {
  SUNGPU_HOST_DEVICE void operator()(BatchShape shape, std::int64_t block, int i) const {
    changes[shape.at(block, i)] += fabs(moved[shape.at(block, i)] - base[shape.at(block, i)]);
    const int term = colouring.start[colour] + i;
    if (term >= colouring.start[colour + 1]) return;
    const int slot = colouring.slot[term];
    const std::int64_t row = shape.at(block, pattern.slot_row[slot]);
    const std::int64_t column = shape.at(block, pattern.slot_column[slot]);
    values[block * pattern.slots + slot] = (moved[row] - base[row]) / increments[column];
  }

  PatternView pattern;
  ColouringView colouring;
  int colour;
  const double *increments, *base, *moved;
  double *values, *changes;
};

namespace cuda {

// Queues one of the steps above, or of jacobian/pattern_test_kernels.hpp.
template <class Step>
void for_each_unknown(const Executor& executor, BatchShape shape, const Step& step);

}  // namespace cuda
}  // namespace sungpu
