// A species' thermodynamic functions, from its NASA fit.
#pragma once

#include "chemistry/model/rate_laws.hpp"

namespace kinetics {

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
  SUNGPU_HOST_DEVICE Thermo(const double* a, const Temperature<Real>& temperature) {
    const Real t = temperature.value;
    const Real u = temperature.inverse;
    const Real log_t = temperature.logarithm;
    cp = u * (u * a[0] + a[1]) + a[2] + t * (a[3] + t * (a[4] + t * (a[5] + t * a[6])));
    h = u * (a[7] + a[1] * log_t - u * a[0]) + a[2] +
        t * (a[3] / 2 + t * (a[4] * (1.0 / 3) + t * (a[5] / 4 + t * a[6] * 0.2)));
    s = a[8] + a[2] * log_t - u * (a[1] + u * a[0] / 2) +
        t * (a[3] + t * (a[4] / 2 + t * (a[5] * (1.0 / 3) + t * a[6] / 4)));
  }

  Real cp, h, s;  // molar heat capacity / R, enthalpy / RT and entropy / R
};

SUNGPU_HOST_DEVICE inline Thermo<double> thermo_of(const ModelView& model, int species,
                                                   const Temperature<double>& temperature) {
  return {thermo_fit(model, species, temperature.value), temperature};
}

// The lanes of a SIMD vector may lie in different ranges of the fit, so each range is evaluated.
template <class Vector>
SUNGPU_HOST_DEVICE Thermo<Vector> thermo_of(const ModelView& model, int species,
                                            const Temperature<Vector>& temperature) {
  const int first = model.thermo_start[species];
  Thermo<Vector> result(model.thermo[first].a, temperature);
  for (int range = first + 1; range < model.thermo_start[species + 1]; ++range) {
    const Thermo<Vector> hotter(model.thermo[range].a, temperature);
    const Vector from = model.thermo[range].from;
    result.cp = if_less(temperature.value, from, result.cp, hotter.cp);
    result.h = if_less(temperature.value, from, result.h, hotter.h);
    result.s = if_less(temperature.value, from, result.s, hotter.s);
  }
  return result;
}

}  // namespace kinetics
