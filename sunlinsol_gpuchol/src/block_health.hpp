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
inline constexpr int kRepaired = INT_MAX;
inline constexpr int kNotFinite = INT_MIN;
SUNGPU_HOST_DEVICE constexpr int unsymmetric(int row) { return INT_MIN + 1 + row; }
SUNGPU_HOST_DEVICE constexpr int bad_pivot(int row) { return 1 + row; }

constexpr bool failed(int verdict) { return verdict != kFactored && verdict != kRepaired; }
constexpr bool is_bad_pivot(int verdict) { return verdict > 0 && verdict != kRepaired; }

// For any failure but kNotFinite.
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

// The pivot test. `subtracted` is the sum of |l_ik u_ki / d_k| over k < i: the size of all that
// elimination took from the original diagonal entry to leave the pivot. It must neither dwarf that
// entry (growth) nor the pivot (cancellation). Unlike a bound on the multipliers, which reach 1e10
// in accurate factors of chemistry, this is unchanged by scaling rows and columns. NaN fails it.
struct PivotTest {
  SUNGPU_HOST_DEVICE bool accepts(double pivot, double original, double subtracted) const {
    constexpr double kMostGrowth = 1e4;
    constexpr double kRange = 1e307;  // within which a reciprocal is a normal number
    const double size = positive ? pivot : std::fabs(pivot);
    return size >= 1 / kRange && size <= kRange && subtracted * least_remainder <= size &&
           (subtracted * (1 / kMostGrowth) <= std::fabs(original) ||
            (fill_may_pivot && original == 0));
  }

  double least_remainder = 1e-10;  // the pivot over `subtracted`
  bool positive = false;
  bool fill_may_pivot = false;  // its growth then goes unseen
};

// How the fast kernels store an unknown.
SUNGPU_HOST_DEVICE inline void deliver(int block_verdict, double value, double* place) {
  if (block_verdict != verdict::kRepaired)
    *place = block_verdict == verdict::kFactored ? value : kNaN;
}

}  // namespace sungpu
