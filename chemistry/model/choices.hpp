// The choices that the rates make by the value of a number. They are functions rather than
// branches, so that the same equations also work on numbers with a *lane* for each of several
// cells, which may choose differently. cpu/lanes.hpp and cuda/thread_number.cuh have those types.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/portability.hpp"

namespace sungpu::kinetics {

using std::exp;
using std::log;

// Returns `then` if a < b, and `otherwise` if not, or if either is NaN.
SUNGPU_HOST_DEVICE inline double if_less(double a, double b, double then, double otherwise) {
  return a < b ? then : otherwise;
}

// Return whether a < b in any lane, and in all. They may only be used to skip work whose result no
// lane would choose, since a cell's result must not depend on its neighbours.
SUNGPU_HOST_DEVICE inline bool any_less(double a, double b) { return a < b; }
SUNGPU_HOST_DEVICE inline bool all_less(double a, double b) { return a < b; }

// Returns function(arguments...), for a function that cannot work on several lanes at once.
template <class Function, class... Rest>
SUNGPU_HOST_DEVICE auto lane_by_lane(const Function& function, double first, Rest... rest) {
  return function(first, rest...);
}

template <class Real>
SUNGPU_HOST_DEVICE Real at_least(double least, const Real& x) {
  return if_less(x, Real(least), Real(least), x);
}

template <class Real>
SUNGPU_HOST_DEVICE Real at_most(double most, const Real& x) {
  return if_less(Real(most), x, Real(most), x);
}

// Notices whether at least two of several numbers are negative. It uses their sign bits, because a
// GPU finds the majority of three bits in one instruction.
template <class Real>
class Negatives {
 public:
  SUNGPU_HOST_DEVICE void include(Real value) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    const auto high = static_cast<std::int32_t>(bits >> 32);
    two_ |= one_ & high;
    one_ |= high;
  }
  SUNGPU_HOST_DEVICE Real zero_if_two(Real value) const { return two_ < 0 ? 0 : value; }

 private:
  std::int32_t one_ = 0, two_ = 0;
};

}  // namespace sungpu::kinetics
