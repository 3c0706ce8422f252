// Fast reciprocals for device code.
#pragma once

namespace sungpu::cuda {

// Returns 1 / value, without the slow path that a division takes for special cases. The result is
// accurate to a unit in the last place for any pivot that factors/factor_check.hpp accepts.
__device__ inline double reciprocal(double value) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  const double error = fma(-value, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}

// Returns 1 / unit, where `unit` is the scale factor of an unknown; see
// factors/single_precision.hpp. A unit is a power of two, so it is enough to negate the exponent.
__device__ inline double inverse_unit(float unit) {
  return __int_as_float(2 * __float_as_int(1.0F) - __float_as_int(unit));
}

}  // namespace sungpu::cuda
