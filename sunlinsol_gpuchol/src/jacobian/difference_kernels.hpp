// The kernels of a difference-quotient Jacobian, written once for the CPU and the GPU. Each is
// called once for every block and every i < n, in any order. Their pointers are in the executor's
// memory.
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
    // The tolerance of an unknown is 1 / weights[k]. If the unknown is zero, that is its only
    // scale. Its increment is then at least the whole tolerance, because the effect of a much
    // smaller increment on the function would be lost in rounding.
    const double floor = (y[k] == 0 ? fmax(least, 1.0) : least) / weights[k];
    double d = fmax(kRootOfRoundoff * fmax(fabs(y[k]), fabs(change)), floor);
    if (change < 0) d = -d;
    if (constraints != nullptr) {
      // The increment is reversed if it would violate the constraint. A constraint of 1 means y >=
      // 0, 2 means y > 0, -1 means y <= 0, and -2 means y < 0.
      const double margin = (y[k] + d) * constraints[k];
      if (margin < 0 || (margin == 0 && fabs(constraints[k]) == 2)) d = -d;
    }
    increments[k] = (y[k] + d) - y[k];  // the increment that is left after rounding
  }

  const double *y, *weights;
  const double *slope, *constraints;  // either may be null
  double step;
  double least;  // the smallest increment, as a multiple of the unknown's tolerance
  double* increments;
};

// Copies `from` to `to`, and adds `factor` times its increment to each unknown whose column has
// this colour. A colour is a set of columns that share no row; see colouring.hpp.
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

// Runs after the function has been evaluated with the columns of one colour perturbed. The index i
// has two uses. First, the absolute change of row i is added to `changes`. Second, the difference
// quotient is written for the i-th entry in that colour's columns, if there is one. Those entries
// lie in distinct rows, so there are at most n of them and the calls cover them all.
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

// Queues a CUDA kernel that calls step(shape, block, i) for every block and every i < n. `Step` is
// one of the structs above, or of those in jacobian/pattern_test_kernels.hpp.
template <class Step>
void for_each_unknown(const Executor& executor, BatchShape shape, const Step& step);

}  // namespace cuda
}  // namespace sungpu
