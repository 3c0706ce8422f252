// Fast reciprocals for device code.
#pragma once

#include <sunlinsol/sungpu_small_lu.hpp>  // for reciprocal()

namespace sungpu::cuda {

// Returns 1 / unit, where `unit` is the scale factor of an unknown; see
// factors/single_precision.hpp. A unit is a power of two, so it is enough to negate the exponent.
__device__ inline double inverse_unit(float unit) {
  return __int_as_float(2 * __float_as_int(1.0F) - __float_as_int(unit));
}

}  // namespace sungpu::cuda
