// What can be wrong with a cell's state, in words for the user. Each function returns an empty text
// if it finds nothing.
#pragma once

#include <string>

#include "chemistry/model/model.hpp"

namespace kinetics {

// Names a PLOG reaction whose rate is negative in this state, or in one next to it: an integrator
// that runs into such temperatures or pressures comes to a halt just before them.
std::string negative_rate(const Model& model, const double* state);

// A concentration that is further below zero than the tolerances explain, as a negative A can make
// it, or a temperature that is not positive.
std::string unphysical_value(const Model& model, const double* state, double relative_tolerance,
                             double absolute_tolerance);

// Atoms or energy that have appeared or vanished between two states, beyond what the tolerance
// explains.
std::string broken_balance(const Model& model, const double* before, const double* after,
                           double relative_tolerance);

}  // namespace kinetics
