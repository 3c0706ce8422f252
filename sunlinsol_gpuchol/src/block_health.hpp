// When a block counts as factored, and how kernels say why it does not. Shared by all back ends.
#pragma once

#include <climits>
#include <cmath>

#include <limits>

#include "runtime/portability.hpp"

namespace sungpu {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// A block's verdict is one int. Faults of the input are negative, the graver the lower, so that
// taking the minimum merges them into what the factorisation found.
namespace verdict {

inline constexpr int kFactored = 0;
inline constexpr int kNotFinite = INT_MIN;
SUNGPU_HOST_DEVICE constexpr int unsymmetric(int row) { return INT_MIN + 1 + row; }
SUNGPU_HOST_DEVICE constexpr int bad_pivot(int row) { return 1 + row; }

// For any verdict but kFactored and kNotFinite.
constexpr int row_of(int verdict) { return verdict > 0 ? verdict - 1 : verdict - unsymmetric(0); }

}  // namespace verdict

// All that a healthy Setup reads back. Kernels only ever raise these.
struct Alarms {
  int failed;
  int unsymmetric;
};

// Where kernels report, in the executor's memory.
struct Report {
  int* verdicts;  // one for each block
  Alarms* alarms;
};

enum class Pivots { any_sign, positive };

// The pivot test. `subtracted` is the sum of |l_ik u_ki / d_k| over k < i: the size of all that
// elimination took from the original diagonal entry to leave the pivot. It must neither dwarf that
// entry (growth) nor the pivot (cancellation). Unlike a bound on the multipliers, which reach 1e10
// in accurate factors of chemistry, this is unchanged by scaling rows and columns. NaN fails it.
SUNGPU_HOST_DEVICE inline bool acceptable_pivot(double pivot, double original, double subtracted,
                                                Pivots pivots) {
  constexpr double kMostGrowth = 1e4;
  constexpr double kMostCancellation = 1e10;
  constexpr double kRange = 1e307;  // within which a reciprocal is a normal number
  const double size = pivots == Pivots::positive ? pivot : std::fabs(pivot);
  return size >= 1 / kRange && size <= kRange &&
         subtracted * (1 / kMostGrowth) <= std::fabs(original) &&
         subtracted * (1 / kMostCancellation) <= size;
}

}  // namespace sungpu
