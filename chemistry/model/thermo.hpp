// A species' thermodynamic functions, from its NASA fit.
#pragma once

#include "chemistry/model/rate_laws.hpp"

namespace sungpu::kinetics {

// Returns the coefficients of the species' fit for this temperature. `model` is a Model or a
// ModelView.
template <class AnyModel>
SUNGPU_HOST_DEVICE const double* thermo_fit(const AnyModel& model, int species,
                                            double temperature) {
  int range = model.thermo_start[species + 1] - 1;
  while (range > model.thermo_start[species] && temperature < model.thermo[range].from) --range;
  return model.thermo[range].a;
}

template <class Real>
struct Thermo {
  Thermo() = default;

  // The integrals of the heat capacity are nested such that their factors depend only on the
  // temperature, and are computed once for all species.
  SUNGPU_HOST_DEVICE Thermo(const double* a, const Temperature<Real>& temperature) {
    const Real t = temperature.value, u = temperature.inverse, log_t = temperature.logarithm;
    const Real t2 = t * (1.0 / 2), t3 = t * (2.0 / 3), t4 = t * (3.0 / 4), t5 = t * (4.0 / 5);
    cp = u * (u * a[0] + a[1]) + a[2] + t * (a[3] + t * (a[4] + t * (a[5] + t * a[6])));
    cp_slope =
        a[3] + 2 * t * (a[4] + 2 * t4 * (a[5] + 2 * t3 * a[6])) - u * u * (2 * u * a[0] + a[1]);
    h = u * (a[7] + a[1] * log_t - u * a[0]) + a[2] +
        t2 * (a[3] + t3 * (a[4] + t4 * (a[5] + t5 * a[6])));
    const Real entropy = a[8] + a[2] * log_t - u * (a[1] + 0.5 * u * a[0]) +
                         t * (a[3] + t2 * (a[4] + t3 * (a[5] + t4 * a[6])));
    potential = h - entropy + log_t;
  }

  Real cp, cp_slope;  // molar heat capacity over R, and its derivative
  Real h;             // molar enthalpy over RT
  Real potential;     // chemical potential over RT, at unit concentration
};

// Evaluates the fits at one temperature, with of(model, species). The lanes of a number may lie in
// different ranges of a fit, so each number type has its own version.
template <class Real>
struct ThermoFits;

}  // namespace sungpu::kinetics
