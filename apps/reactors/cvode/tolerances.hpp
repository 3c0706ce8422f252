// The absolute tolerance of a cell for which the user has given none, in kmol/m^3.
#pragma once

#include <cstddef>
#include <vector>

#include "chemistry/model/chemistry.hpp"

namespace kinetics {

// For a gas at one atmosphere or more. Ignition hangs on radicals this scarce.
inline constexpr double kDenseGasTolerance = 1e-15;

// The sum of the concentrations in a state.
double molar_density(const double* state, std::size_t species);

// Radicals are scarcer in a thinner gas, so the tolerance shrinks with the density.
double tolerance_for_density(double density);

// For a reactor that starts without radicals, and runs for `duration`. `host` is on the CPU.
//
// Chain branching multiplies the radicals that the first reactions make. If those are fewer than
// the tolerance, the integrator takes steps longer than the time of branching, in which an implicit
// method damps the growth, and the mixture never ignites. So the tolerance is also kept far below
// what the first rates make in the duration.
double tolerance_for_ignition(const Chemistry& host, const std::vector<double>& state,
                              double duration);

// The concentration below which a depleting Factor is straight. It lies well above the tolerance,
// since Newton's method has to notice when a concentration leaves the steep straight part.
double trace_concentration(double absolute_tolerance, double density);

}  // namespace kinetics
