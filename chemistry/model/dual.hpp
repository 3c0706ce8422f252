// Dual numbers, which carry a value and its derivatives with respect to the temperature and to the
// third body's concentration. With them a rate law is written once and differentiated exactly.
#pragma once

#include <cmath>

#include "chemistry/model/choices.hpp"
#include "core/portability.hpp"

namespace kinetics {

struct Dual {
  // The conversion is implicit, so that a plain number acts as a constant.
  SUNGPU_HOST_DEVICE Dual(double x = 0, double dx_dt = 0, double dx_dm = 0)
      : value(x), by_temperature(dx_dt), by_collider(dx_dm) {}

  // Returns g(*this) by the chain rule, where `f` is the value of the function g at this number and
  // `slope` is its derivative there.
  SUNGPU_HOST_DEVICE Dual chain(double f, double slope) const {
    return {f, slope * by_temperature, slope * by_collider};
  }

  double value;
  double by_temperature;
  double by_collider;  // the derivative with respect to the third body's concentration
};

// Returns a derivative divided by `divisor`. A GPU is slow to divide, and slowest if the derivative
// is zero, so it multiplies by a reciprocal that both of a number's derivatives share.
SUNGPU_HOST_DEVICE inline double slope_over(double slope, double divisor) {
#ifdef __CUDA_ARCH__
  return slope * (1 / divisor);
#else
  return slope / divisor;
#endif
}

SUNGPU_HOST_DEVICE inline Dual operator+(Dual a, Dual b) {
  return {a.value + b.value, a.by_temperature + b.by_temperature, a.by_collider + b.by_collider};
}
SUNGPU_HOST_DEVICE inline Dual operator-(Dual a, Dual b) { return a + b.chain(-b.value, -1); }
SUNGPU_HOST_DEVICE inline Dual operator*(Dual a, Dual b) {
  return a.chain(a.value * b.value, b.value) + b.chain(0, a.value);
}
SUNGPU_HOST_DEVICE inline Dual operator/(Dual a, Dual b) {
  const double quotient = a.value / b.value;
  return {quotient, slope_over(a.by_temperature - quotient * b.by_temperature, b.value),
          slope_over(a.by_collider - quotient * b.by_collider, b.value)};
}

using std::exp;
using std::log;

SUNGPU_HOST_DEVICE inline Dual exp(Dual a) {
  const double f = exp(a.value);
  return a.chain(f, f);
}
SUNGPU_HOST_DEVICE inline Dual log(Dual a) {
  return {log(a.value), slope_over(a.by_temperature, a.value), slope_over(a.by_collider, a.value)};
}

SUNGPU_HOST_DEVICE inline double value_of(double a) { return a; }
SUNGPU_HOST_DEVICE inline double value_of(Dual a) { return a.value; }

SUNGPU_HOST_DEVICE inline Dual if_less(Dual a, Dual b, Dual then, Dual otherwise) {
  return a.value < b.value ? then : otherwise;
}

SUNGPU_HOST_DEVICE inline bool is_zero(Dual a) {
  return a.value == 0 && a.by_temperature == 0 && a.by_collider == 0;
}

}  // namespace kinetics
