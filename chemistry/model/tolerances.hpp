// Chooses the absolute tolerance of a gas's cell, in kmol/m^3, when the user has given none.
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace sungpu::kinetics {

// An interval of at most this many seconds is *short*, as the step of a flow is. Over it, BDF
// converges as fast with the approximate Jacobian, which has half the entries.
inline constexpr double kShortDuration = 1e-3;

// Only a hot, dense gas ignites within this many seconds, and that makes its first radicals at
// once. Over a longer interval, a cell needs tolerance_for_ignition().
inline constexpr double kQuickestIgnition = 1e-6;

// The absolute tolerance for a gas at one atmosphere or more. It must be this small, because
// ignition depends on radicals with concentrations of this size.
inline constexpr double kDenseGasTolerance = 1e-15;

// Returns the sum of the species' amounts in a state.
SUNGPU_HOST_DEVICE inline double molar_density(const double* state, int species) {
  double sum = 0;
  for (int k = 0; k < species; ++k) sum += state[k];
  return sum;
}

// Returns the absolute tolerance for a gas of this molar density. Radicals are scarcer in a thinner
// gas, so below about one atmosphere the tolerance is proportional to the density.
SUNGPU_HOST_DEVICE inline double tolerance_for_density(double density) {
  constexpr double kThinBelow = 5e-3;  // kmol/m^3: one atmosphere at 2,400 K
  return density > 0 && density < kThinBelow ? kDenseGasTolerance * density / kThinBelow
                                             : kDenseGasTolerance;
}

// Returns the tolerance for a reactor that may start without radicals, has these initial rates and
// runs for `duration`.
//
// Chain branching multiplies the radicals that the first reactions make. If their concentration is
// below the tolerance, the integrator takes steps longer than the time scale of branching. An
// implicit method damps the growth in such steps, and the mixture never ignites. The tolerance is
// therefore also kept far below what the initial rates produce on that time scale.
SUNGPU_HOST_DEVICE inline double tolerance_for_ignition(const double* state, const double* rates,
                                                        int species, double duration) {
  // The tolerance is at most the largest change over the longer of these times. That resolves the
  // first radicals if branching takes at least 1e-7 s, and at least 1e-8 of the duration. A gas
  // that branches faster is so hot that its radicals exceed the usual tolerance at once.
  const double time = std::fmax(1e-9, 1e-10 * duration);
  constexpr double kLeastMoleFraction = 1e-40;

  double largest = 0;
  for (int k = 0; k < species; ++k) largest = std::fmax(largest, std::fabs(rates[k] * time));
  const double density = molar_density(state, species);
  return std::fmin(tolerance_for_density(density),
                   std::fmax(largest, kLeastMoleFraction * density));
}

// Returns the concentration below which the rate of a reactant with an order under 1 is replaced by
// a steep straight line (see Factor::Form::depleting). It is normally 100 times the cell's absolute
// tolerance, because Newton's method must be able to resolve whether a concentration lies on that
// line or above it.
SUNGPU_HOST_DEVICE inline double trace_concentration(double absolute_tolerance, double density) {
  // The result is capped at this mole fraction. Otherwise a loose tolerance would apply the
  // straight line to a species that is plentiful enough to matter, and distort its rate.
  constexpr double kLargestMoleFraction = 1e-7;
  return std::fmin(100 * absolute_tolerance, kLargestMoleFraction * density);
}

}  // namespace sungpu::kinetics
