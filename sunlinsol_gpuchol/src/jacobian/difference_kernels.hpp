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

// The arrays of a Colouring.
struct ColouringView {
  int colours;
  const int *of_column, *start, *slot;
};

// The increment of each unknown, by the rules of CVODE, or with a slope by those of IDA.
struct ChooseIncrements {
  SUNGPU_HOST_DEVICE void operator()(BatchShape shape, std::int64_t block, int i) const {
    const std::int64_t k = shape.at(block, i);
    const double change = slope != nullptr ? step * slope[k] : 0;
    // A zero has no size but its tolerance, and a fraction of that would drown in rounding.
    const double floor = (y[k] == 0 ? fmax(least, 1.0) : least) / weights[k];
    double d = fmax(kRootOfRoundoff * fmax(fabs(y[k]), fabs(change)), floor);
    if (change < 0) d = -d;
    if (constraints != nullptr) {
      // 1 asks for y >= 0 and 2 for y > 0; -1 and -2 for the opposite signs.
      const double margin = (y[k] + d) * constraints[k];
      if (margin < 0 || (margin == 0 && fabs(constraints[k]) == 2)) d = -d;
    }
    increments[k] = (y[k] + d) - y[k];  // what the sum will really add
  }

  const double *y, *weights;
  const double *slope, *constraints;  // or null
  double step;
  double least;  // in units of the tolerance
  double* increments;
};

// to = from, plus `factor` times the increments in the columns of one colour.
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

// Notes how row i has changed, and writes the ith entry of one colour.
// Its entries are in distinct rows, and so at most n.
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
