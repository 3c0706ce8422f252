// Checks of a cell's state. Each function returns a message for the user, or an empty string if it
// finds no fault.
#pragma once

#include <string>

#include "chemistry/model/balances.hpp"

namespace sungpu::kinetics {

// Reports a PLOG (pressure-dependent Arrhenius) reaction whose rate is negative in this state or
// very near it. Nearby states are checked because the integrator stalls just before the temperature
// or pressure at which the rate turns negative.
std::string negative_rate(const Model& model, const double* state);

// Reports a temperature that is not positive, or a concentration that is further below zero than
// the tolerances explain.
std::string unphysical_value(const Model& model, const double* state, double relative_tolerance,
                             double absolute_tolerance);

// Reports atoms or energy that have appeared or vanished between two states, beyond what the
// tolerance explains.
std::string broken_balance(const Model& model, const double* before, const double* after,
                           double relative_tolerance);

}  // namespace sungpu::kinetics
