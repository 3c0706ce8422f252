// Checks the state that an integration has given a gas's cell. `model` is a Model or a ModelView.
#pragma once

#include <cmath>

#include "chemistry/model/thermo.hpp"
#include "chemistry/model/tolerances.hpp"

namespace sungpu::kinetics {

// Returns the species that is furthest below zero, or -1 if the tolerances explain its amount. A
// reaction with a negative pre-exponential factor can cause such an amount.
SUNGPU_HOST_DEVICE inline int overdrawn_species(const double* state, int species,
                                                double relative_tolerance,
                                                double absolute_tolerance) {
  int lowest = 0;
  for (int k = 1; k < species; ++k) lowest = state[k] < state[lowest] ? k : lowest;
  const bool explained = state[lowest] >= -1000 * absolute_tolerance ||
                         state[lowest] >= -100 * relative_tolerance * molar_density(state, species);
  return explained ? -1 : lowest;
}

// In steps longer than this many seconds, rounding may break a reactor's balances.
inline constexpr double kLongStep = 0.1;

// Returns the share of an element's atoms that has appeared or vanished between two states, or 0 if
// the tolerance explains the change of every element.
template <class AnyModel>
SUNGPU_HOST_DEVICE double lost_atoms(const AnyModel& model, const double* before,
                                     const double* after, double relative_tolerance) {
  const int species = model.size.species;
  const double density = molar_density(before, species);
  for (int element = 0; element < model.size.elements; ++element) {
    double share = 0;
    for (int k = 0; k < species; ++k) {
      share += model.atoms[element * species + k] * (after[k] - before[k]) / density;
    }
    if (std::fabs(share) > 10 * relative_tolerance) return std::fabs(share);
  }
  return 0;
}

// Returns the largest jump of a species' molar energy over R, in K, at the ends of the ranges of
// its NASA fit that lie between two temperatures.
template <class AnyModel>
SUNGPU_HOST_DEVICE double largest_jump(const AnyModel& model, double colder, double hotter) {
  double largest = 0;
  for (int k = 0; k < model.size.species; ++k) {
    double jumps = 0;
    for (int range = model.thermo_start[k] + 1; range < model.thermo_start[k + 1]; ++range) {
      const Temperature<double> joint(model.thermo[range].from);
      if (joint.value <= colder || joint.value > hotter) continue;
      jumps += joint.value * std::fabs(Thermo<double>(model.thermo[range].a, joint).h -
                                       Thermo<double>(model.thermo[range - 1].a, joint).h);
    }
    largest = std::fmax(largest, jumps);
  }
  return largest;
}

// The energy that a reactor keeps, and its derivative with respect to the temperature, both over R.
struct Energy {
  // amount(k) returns that of species k.
  template <class AnyModel, class Amount>
  SUNGPU_HOST_DEVICE Energy(const AnyModel& model, const Amount& amount, double kelvin) {
    const Temperature<double> temperature(kelvin);
    const double work = model.size.keeps_enthalpy() ? 0 : 1;
    for (int k = 0; k < model.size.species; ++k) {
      const Thermo<double> thermo(thermo_fit(model, k, kelvin), temperature);
      const double own = amount(k);
      value += own * (thermo.h - work) * kelvin;
      capacity += own * (thermo.cp - work);
    }
  }

  double value = 0, capacity = 0;
};

// Returns the change of the energy between two states, as the relative change of temperature that
// it would cause, or 0 if the tolerance and the jumps in the NASA fits explain it.
template <class AnyModel>
SUNGPU_HOST_DEVICE double lost_energy(const AnyModel& model, const double* before,
                                      const double* after, double relative_tolerance) {
  const int species = model.size.species;
  const double from = before[model.size.temperature()], to = after[model.size.temperature()];
  const Energy first(
      model, [&](int k) { return before[k]; }, from);
  const Energy last(
      model, [&](int k) { return after[k]; }, to);
  const double hotter = std::fmax(from, to);
  const double explained = largest_jump(model, std::fmin(from, to), hotter) *
                           std::fmax(molar_density(before, species), molar_density(after, species));
  const double share = (std::fabs(last.value - first.value) - explained) / (last.capacity * hotter);
  // The energy gets a looser bound than the atoms. It is not linear in the state, so the
  // integrator's truncation errors change it, and not only rounding.
  return share > 100 * std::fmax(relative_tolerance, 1e-6) ? share : 0;
}

}  // namespace sungpu::kinetics
