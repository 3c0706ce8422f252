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

struct Thermo {
  SUNGPU_HOST_DEVICE Thermo(const double* a, const Temperature<double>& temperature) {
    const double t = temperature.value;
    const double u = temperature.inverse;
    const double log_t = temperature.logarithm;
    cp = u * (u * a[0] + a[1]) + a[2] + t * (a[3] + t * (a[4] + t * (a[5] + t * a[6])));
    h = u * (a[7] + a[1] * log_t - u * a[0]) + a[2] +
        t * (a[3] / 2 + t * (a[4] * (1.0 / 3) + t * (a[5] / 4 + t * a[6] * 0.2)));
    s = a[8] + a[2] * log_t - u * (a[1] + u * a[0] / 2) +
        t * (a[3] + t * (a[4] / 2 + t * (a[5] * (1.0 / 3) + t * a[6] / 4)));
  }

  double cp, h, s;  // molar heat capacity / R, enthalpy / RT and entropy / R
};

}  // namespace kinetics
