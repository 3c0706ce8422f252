#include "reactors/common/tolerances.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kinetics {

double molar_density(const double* state, std::size_t species) {
  return std::accumulate(state, state + species, 0.0);
}

double tolerance_for_density(double density) {
  constexpr double kThinBelow = 5e-3;  // kmol/m^3: one atmosphere at 2,400 K
  return density > 0 && density < kThinBelow ? kDenseGasTolerance * density / kThinBelow
                                             : kDenseGasTolerance;
}

double tolerance_for_ignition(const Chemistry& host, const std::vector<double>& state,
                              double duration) {
  // The tolerance is at most this fraction of the largest change that the initial rates would make
  // over the duration. That is small enough to resolve the first radicals, even if the duration is
  // 1e8 times the time scale of chain branching.
  constexpr double kShareOfChange = 1e-10;
  constexpr double kLeastMoleFraction = 1e-40;

  const std::size_t species = state.size() - 1;
  std::vector<double> change(state.size());
  host.rates({1, state.data(), &duration}, change.data());
  double largest = 0;
  for (std::size_t k = 0; k < species; ++k) largest = std::max(largest, std::abs(change[k]));

  const double density = molar_density(state.data(), species);
  return std::min(tolerance_for_density(density),
                  std::max(kShareOfChange * largest, kLeastMoleFraction * density));
}

std::vector<double> trace_concentrations(const Model& model, const std::vector<double>& states,
                                         const std::vector<double>& absolute_tolerances) {
  // The result is capped at this mole fraction. Otherwise a loose tolerance would apply the
  // straight line to a species that is plentiful enough to matter, and distort its rate.
  constexpr double kLargestMoleFraction = 1e-7;
  std::vector<double> traces(absolute_tolerances.size());
  for (std::size_t cell = 0; cell < traces.size(); ++cell) {
    const double density = molar_density(&states[cell * model.size.unknowns()], model.size.species);
    traces[cell] = std::min(100 * absolute_tolerances[cell], kLargestMoleFraction * density);
  }
  return traces;
}

}  // namespace kinetics
