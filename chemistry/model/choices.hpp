// The choices that the rates make by the value of a number. They are functions rather than
// branches, so that the same equations also work on SIMD vectors, whose lanes may choose
// differently. Their counterparts for vectors are in cpu/lanes.hpp and the header that it includes.
#pragma once

#include <cstdint>
#include <cstring>

#include "core/portability.hpp"

namespace kinetics {

SUNGPU_HOST_DEVICE inline bool is_zero(double a) { return a == 0; }

// Returns `then` if a < b, and `otherwise` if not, or if either is NaN.
SUNGPU_HOST_DEVICE inline double if_less(double a, double b, double then, double otherwise) {
  return a < b ? then : otherwise;
}

// Returns function(arguments...), for a function that cannot work on SIMD vectors.
template <class Function, class... Rest>
SUNGPU_HOST_DEVICE auto lane_by_lane(const Function& function, double first, Rest... rest) {
  return function(first, rest...);
}

// Notices whether at least two of several numbers are negative. It uses their sign bits, because a
// GPU finds the majority of three bits in one instruction.
template <class Real>
class Negatives {
 public:
  SUNGPU_HOST_DEVICE void include(Real value) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    two_ |= one_ & bits;
    one_ |= bits;
  }
  SUNGPU_HOST_DEVICE Real zero_if_two(Real value) const { return two_ < 0 ? 0 : value; }

 private:
  std::int64_t one_ = 0, two_ = 0;
};

}  // namespace kinetics
