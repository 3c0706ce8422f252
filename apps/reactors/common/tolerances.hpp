// Chooses a cell's absolute tolerance, in kmol/m^3, when the user has given none.
#pragma once

#include <cstddef>
#include <vector>

#include "chemistry/model/chemistry.hpp"

namespace kinetics {

// The absolute tolerance for a gas at one atmosphere or more. It must be this small, because
// ignition depends on radicals with concentrations of this size.
inline constexpr double kDenseGasTolerance = 1e-15;

// The sum of the concentrations in a state.
double molar_density(const double* state, std::size_t species);

// Returns the absolute tolerance for a gas of this molar density. Radicals are scarcer in a thinner
// gas, so below about one atmosphere the tolerance is proportional to the density.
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

// Returns, for each cell, the concentration below which the rate of a reactant with an order under
// 1 is replaced by a steep straight line (see Factor::Form::depleting). It is normally 100 times
// the cell's absolute tolerance, because Newton's method must be able to resolve whether a
// concentration lies on that line or above it.
std::vector<double> trace_concentrations(const Model& model, const std::vector<double>& states,
                                         const std::vector<double>& absolute_tolerances);

}  // namespace kinetics
