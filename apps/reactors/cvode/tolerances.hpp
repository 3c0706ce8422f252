// Chooses a cell's absolute tolerance, in kmol/m^3, when the user has given none.
#pragma once

#include <cstddef>
#include <vector>

#include "chemistry/model/chemistry.hpp"

namespace kinetics {

// The tolerance for a gas at one atmosphere or more. Ignition depends on radicals whose
// concentrations are this small.
inline constexpr double kDenseGasTolerance = 1e-15;

// The sum of the concentrations in a state.
double molar_density(const double* state, std::size_t species);

// Radicals are scarcer in a thinner gas, so the tolerance shrinks with the density.
double tolerance_for_density(double density);

// Returns the tolerance for a reactor that starts without radicals and runs for `duration`. `host`
// must be a chemistry on the CPU.
//
// Chain branching multiplies the radicals that the first reactions make. If their concentration is
// below the tolerance, the integrator takes steps longer than the time scale of branching. An
// implicit method damps the growth in such steps, and the mixture never ignites. The tolerance is
// therefore also kept far below what the initial rates would produce over the duration.
double tolerance_for_ignition(const Chemistry& host, const std::vector<double>& state,
                              double duration);

// Returns the concentration below which a depleting Factor is a straight line. It lies well above
// the tolerance, since Newton's method has to notice when a concentration leaves that steep line.
double trace_concentration(double absolute_tolerance, double density);

}  // namespace kinetics
