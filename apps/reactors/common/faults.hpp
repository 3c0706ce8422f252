// Checks of a cell's state. Each function returns a message for the user, or an empty string if it
// finds no fault.
#pragma once

#include <string>

#include "chemistry/model/model.hpp"

namespace kinetics {

// Reports a PLOG (pressure-dependent Arrhenius) reaction whose rate is negative in this state or
// very near it. Nearby states are checked because the integrator stalls just before the temperature
// or pressure at which the rate turns negative.
std::string negative_rate(const Model& model, const double* state);

// Reports a temperature that is not positive, or a concentration that is further below zero than
// the tolerances explain. A reaction with a negative pre-exponential factor can cause such a
// concentration.
std::string unphysical_value(const Model& model, const double* state, double relative_tolerance,
                             double absolute_tolerance);

// In steps longer than this many seconds, rounding may break a reactor's balances.
inline constexpr double kLongStep = 0.1;

// Reports atoms or energy that have appeared or vanished between two states, beyond what the
// tolerance explains.
std::string broken_balance(const Model& model, const double* before, const double* after,
                           double relative_tolerance);

}  // namespace kinetics
