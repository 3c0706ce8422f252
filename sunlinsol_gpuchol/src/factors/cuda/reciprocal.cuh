#pragma once

namespace sungpu::cuda {

// Good to a unit in the last place for any acceptable pivot, and free of the division's slow path.
__device__ inline double reciprocal(double value) {
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(value));
  const double error = fma(-value, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}

// Of a unit of factors/single_precision.hpp. That is a power of two, so the exponent is simply
// negated.
__device__ inline double inverse_unit(float unit) {
  return __int_as_float(2 * __float_as_int(1.0F) - __float_as_int(unit));
}

}  // namespace sungpu::cuda
