// Chooses the absolute tolerance of a gas's cell, in kmol/m^3, when the user has given none.
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace sungpu::kinetics {

// An interval of at most this many seconds is *short*, as the step of a flow is. Over it, BDF
// converges as fast with the approximate Jacobian, which has half the entries.
inline constexpr double kShortDuration = 1e-4;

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
// therefore also kept far below what the initial rates would produce over the duration.
SUNGPU_HOST_DEVICE inline double tolerance_for_ignition(const double* state, const double* rates,
                                                        int species, double duration) {
  // The tolerance is at most this fraction of the largest such change. That is small enough to
  // resolve the first radicals, even if the duration is 1e8 times the time scale of branching.
  constexpr double kShareOfChange = 1e-10;
  constexpr double kLeastMoleFraction = 1e-40;

  double largest = 0;
  for (int k = 0; k < species; ++k) largest = std::fmax(largest, std::fabs(rates[k] * duration));
  const double density = molar_density(state, species);
  return std::fmin(tolerance_for_density(density),
                   std::fmax(kShareOfChange * largest, kLeastMoleFraction * density));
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
