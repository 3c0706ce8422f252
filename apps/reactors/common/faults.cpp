#include "reactors/common/faults.hpp"

#include <fmt/core.h>

#include <cmath>

namespace sungpu::kinetics {
namespace {

double volume_of(const Sizes& size, const double* state) {
  return size.expands() ? state[size.volume()] : 1;
}

}  // namespace

std::string negative_rate(const Model& model, const double* state) {
  constexpr double kNear = 1e-4;
  const double temperature = state[model.size.temperature()];
  const double density = molar_density(state, model.size.species) / volume_of(model.size, state);
  if (!(temperature > 0 && density > 0) || !std::isfinite(temperature * density)) return "";
  for (const SignedPlog& reaction : model.signed_plogs) {
    const double* terms = &model.parameters[reaction.parameters];
    for (const double t : {1 - kNear, 1 + kNear}) {
      for (const double p : {1 - kNear, 1 + kNear}) {
        const double pressure = kGasConstant * temperature * density;
        const Temperature<double> near(t * temperature);
        if (!std::isnan(plog(terms, near, std::log(p * pressure)).exponent)) continue;
        return fmt::format(
            "the PLOG terms of the reaction {} add up to a negative rate at {:g} K and {:g} Pa",
            reaction.source, temperature, pressure);
      }
    }
  }
  return "";
}

std::string unphysical_value(const Model& model, const double* state, double relative_tolerance,
                             double absolute_tolerance) {
  const double temperature = state[model.size.temperature()];
  if (!(temperature > 0)) return fmt::format("the temperature has become {:g} K", temperature);
  const int k =
      overdrawn_species(state, model.size.species, relative_tolerance, absolute_tolerance);
  if (k < 0) return "";
  return fmt::format("the concentration of {} has become {:g} kmol/m^3", model.species_names[k],
                     state[k] / volume_of(model.size, state));
}

std::string broken_balance(const Model& model, const double* before, const double* after,
                           double relative_tolerance) {
  const double atoms = lost_atoms(model, before, after, relative_tolerance);
  const double share = atoms > 0 ? atoms : lost_energy(model, before, after, relative_tolerance);
  if (share == 0) return "";
  return fmt::format(
      "rounding has changed the {} by a share of {:g}: the duration is too long beside the fastest "
      "reactions",
      atoms > 0 ? "number of atoms" : "energy", share);
}

}  // namespace sungpu::kinetics
