#include "reactors/common/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "chemistry/model/rate_laws.hpp"
#include "chemistry/model/thermo.hpp"
#include "reactors/common/tolerances.hpp"

namespace kinetics {

namespace {

// Returns the largest jump of a species' molar energy over R, in K, at the ends of the ranges of
// its NASA fit that lie between two temperatures.
double largest_jump(const Model& model, double colder, double hotter) {
  double largest = 0;
  for (int k = 0; k < model.size.species; ++k) {
    double jumps = 0;
    for (int range = model.thermo_start[k] + 1; range < model.thermo_start[k + 1]; ++range) {
      const Temperature<double> joint(model.thermo[range].from);
      if (joint.value <= colder || joint.value > hotter) continue;
      jumps += joint.value * std::abs(Thermo(model.thermo[range].a, joint).h -
                                      Thermo(model.thermo[range - 1].a, joint).h);
    }
    largest = std::max(largest, jumps);
  }
  return largest;
}

// Returns the change of the internal energy between two states, divided by heat capacity times
// temperature. That is the relative change of temperature which the energy would cause. Whatever
// the jumps between the ranges of the NASA fits could explain is not counted.
double change_of_energy(const Model& model, const double* before, const double* after) {
  const int species = model.size.species;
  const Temperature<double> from(before[species]), to(after[species]);
  double change = 0, capacity = 0;
  for (int k = 0; k < species; ++k) {
    const Thermo first(thermo_fit(model, k, from.value), from);
    const Thermo last(thermo_fit(model, k, to.value), to);
    change += after[k] * (last.h - 1) * to.value - before[k] * (first.h - 1) * from.value;
    capacity += after[k] * (last.cp - 1);
  }
  const auto [colder, hotter] = std::minmax(from.value, to.value);
  const double explained = largest_jump(model, colder, hotter) *
                           std::max(molar_density(before, species), molar_density(after, species));
  return std::max(std::abs(change) - explained, 0.0) / (capacity * hotter);
}

}  // namespace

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
  const int species = model.size.species;
  if (!(state[species] > 0))
    return fmt::format("the temperature has become {:g} K", state[species]);
  const double* lowest = std::min_element(state, state + species);
  if (*lowest >= -1000 * absolute_tolerance ||
      *lowest >= -100 * relative_tolerance * molar_density(state, species)) {
    return "";
  }
  return fmt::format("the concentration of {} has become {:g} kmol/m^3",
                     model.species_names[lowest - state], *lowest);
}

std::string broken_balance(const Model& model, const double* before, const double* after,
                           double relative_tolerance) {
  const auto message = [](const char* what, double share) {
    return fmt::format(
        "rounding has changed the {} by a share of {:g}: the duration is too long beside the "
        "fastest reactions",
        what, std::abs(share));
  };
  const double density = molar_density(before, model.size.species);
  for (const std::vector<double>& atoms : model.conserved_atoms) {
    double share = 0;
    for (std::size_t k = 0; k < atoms.size(); ++k)
      share += atoms[k] * (after[k] - before[k]) / density;
    if (std::abs(share) > 10 * relative_tolerance) return message("number of atoms", share);
  }
  // The energy gets a looser bound than the atoms. It is not linear in the state, so the
  // integrator's truncation errors change it, and not only rounding.
  const double share = change_of_energy(model, before, after);
  return std::abs(share) > 100 * std::max(relative_tolerance, 1e-6) ? message("energy", share) : "";
}

}  // namespace kinetics
