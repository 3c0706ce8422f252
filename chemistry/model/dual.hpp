// Dual numbers, which carry a value and its derivatives with respect to the temperature and to the
// third body's concentration. With them a rate law is written once and differentiated exactly.
#pragma once

#include "chemistry/model/choices.hpp"
#include "core/portability.hpp"

namespace sungpu::kinetics {

template <class Real>
struct Dual {
  // The conversion is implicit, so that a plain number acts as a constant.
  SUNGPU_HOST_DEVICE Dual(double x = 0) : value(x), by_temperature(0), by_collider(0) {}
  SUNGPU_HOST_DEVICE Dual(const Real& x, const Real& dx_dt, const Real& dx_dm)
      : value(x), by_temperature(dx_dt), by_collider(dx_dm) {}

  // Returns g(*this) by the chain rule, where `f` is the value of the function g at this number and
  // `slope` is its derivative there.
  SUNGPU_HOST_DEVICE Dual chain(const Real& f, const Real& slope) const {
    return {f, slope * by_temperature, slope * by_collider};
  }
  SUNGPU_HOST_DEVICE Dual times(const Real& constant) const {
    return chain(constant * value, constant);
  }

  SUNGPU_HOST_DEVICE friend Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.by_temperature + b.by_temperature, a.by_collider + b.by_collider};
  }
  SUNGPU_HOST_DEVICE friend Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.by_temperature - b.by_temperature, a.by_collider - b.by_collider};
  }
  SUNGPU_HOST_DEVICE friend Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, a.by_temperature * b.value + a.value * b.by_temperature,
            a.by_collider * b.value + a.value * b.by_collider};
  }
  SUNGPU_HOST_DEVICE friend Dual operator*(double a, const Dual& b) { return b.times(a); }
  SUNGPU_HOST_DEVICE friend Dual operator*(const Dual& a, double b) { return a.times(b); }
  SUNGPU_HOST_DEVICE friend Dual operator/(const Dual& a, const Dual& b) {
    const Real inverse = 1 / b.value, quotient = a.value * inverse;
    return {quotient, (a.by_temperature - quotient * b.by_temperature) * inverse,
            (a.by_collider - quotient * b.by_collider) * inverse};
  }

  SUNGPU_HOST_DEVICE friend Dual exp(const Dual& a) {
    const Real f = exp(a.value);
    return a.chain(f, f);
  }
  SUNGPU_HOST_DEVICE friend Dual log(const Dual& a) { return a.chain(log(a.value), 1 / a.value); }

  SUNGPU_HOST_DEVICE friend Dual if_less(const Dual& a, const Dual& b, const Dual& then,
                                         const Dual& otherwise) {
    return {if_less(a.value, b.value, then.value, otherwise.value),
            if_less(a.value, b.value, then.by_temperature, otherwise.by_temperature),
            if_less(a.value, b.value, then.by_collider, otherwise.by_collider)};
  }
  SUNGPU_HOST_DEVICE friend bool any_less(const Dual& a, double b) { return any_less(a.value, b); }
  SUNGPU_HOST_DEVICE friend bool all_less(const Dual& a, double b) { return all_less(a.value, b); }

  Real value;
  Real by_temperature;
  Real by_collider;  // the derivative with respect to the third body's concentration
};

}  // namespace sungpu::kinetics
