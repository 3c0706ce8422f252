#include "kinetics/integration/faults.hpp"

#include <algorithm>
#include <cmath>

#include "kinetics/integration/tolerances.hpp"
#include "kinetics/model/rate_laws.hpp"
#include "support/text.hpp"

namespace kinetics {

using support::concat;

std::string negative_rate(const Model& model, const double* state) {
  constexpr double kNear = 1e-4;
  const double temperature = state[model.size.species];
  const double density = molar_density(state, model.size.species);
  if (!(temperature > 0 && density > 0) || !std::isfinite(temperature * density)) return "";
  for (const SignedPlog& reaction : model.signed_plogs) {
    const double* terms = &model.parameters[reaction.parameters];
    for (const double t : {1 - kNear, 1 + kNear}) {
      for (const double p : {1 - kNear, 1 + kNear}) {
        const double pressure = kGasConstant * temperature * density;
        const Temperature<double> near(t * temperature);
        if (!std::isnan(plog(terms, near, std::log(p * pressure)).exponent)) continue;
        return concat("the PLOG terms of the reaction ", reaction.source,
                      " add up to a negative rate at ", temperature, " K and ", pressure, " Pa");
      }
    }
  }
  return "";
}

std::string unphysical_value(const Model& model, const double* state, double relative_tolerance,
                             double absolute_tolerance) {
  const int species = model.size.species;
  if (!(state[species] > 0)) return concat("the temperature has become ", state[species], " K");
  const double* lowest = std::min_element(state, state + species);
  if (*lowest >= -1000 * absolute_tolerance ||
      *lowest >= -100 * relative_tolerance * molar_density(state, species)) {
    return "";
  }
  return concat("the concentration of ", model.species_names[lowest - state], " has become ",
                *lowest, " kmol/m^3");
}

}  // namespace kinetics
