// Converts one cell of a gas between the caller's variables and a reactor's state.
//
// Transport leaves some species slightly negative. Chain branching would multiply a negative
// radical just as it does a positive one, so the state starts without those amounts. They are added
// to the result, which keeps the mass of every element.
#pragma once

#include <sungpu/chemistry.h>

#include <cmath>

#include "chemistry/advance/arrays.hpp"
#include "chemistry/advance/temperature.hpp"

namespace sungpu::kinetics {

// Slightly wrong mass fractions are accepted, but these limits catch an array in the wrong layout,
// and percentages.
inline constexpr double kCompositionSlack = 0.01;

class GasCell {
 public:
  SUNGPU_HOST_DEVICE GasCell(const ModelView& model, const CallerArrays& arrays, long long cell)
      : model_(model),
        arrays_(arrays),
        cell_(cell),
        species_(arrays.strided(arrays.species, model.size.species)) {
    for (int k = 0; k < model.size.species; ++k) {
      const double given = species_(cell, k);
      sum_ += given;
      (given < 0 ? negative_ : moles_) += given < 0 ? -given : given / model.molar_mass[k];
    }
    if (arrays.has_densities()) return;
    scale_ = arrays.pressure[cell] / (kGasConstant * arrays.temperature[cell] * moles_);
  }

  // Returns the density in kg/m^3.
  SUNGPU_HOST_DEVICE double density() const { return scale_ * sum_; }

  // Fills in the reactor's first state and returns 0, or returns why the cell is refused.
  SUNGPU_HOST_DEVICE int load(double* state) const {
    const Sizes& size = model_.size;
    const int refusal = arrays_.has_densities() ? check_densities() : check_fractions();
    if (refusal != 0) return refusal;
    for (int k = 0; k < size.species; ++k) state[k] = first_amount(k);
    if (size.expands()) state[size.volume()] = 1;
    state[size.temperature()] =
        arrays_.has_energy()
            ? temperature_of_densities([&](int k) { return species_(cell_, k); }, 0, 1000)
            : arrays_.temperature[cell_];
    return std::isnan(state[size.temperature()]) ? SUNGPU_CELL_BAD_ENERGY : 0;
  }

  // Fills in the constants of CellData, and returns whether they are finite.
  SUNGPU_HOST_DEVICE bool load_sources(double* sources) const {
    const int species = model_.size.species;
    double faults = 0;
    for (int k = 0; k < species; ++k) {
      const double* given = arrays_.species_sources;
      sources[k] =
          given != nullptr ? given[arrays_.at(cell_, k, species)] / model_.molar_mass[k] : 0;
      faults += 0 * sources[k];
    }
    sources[species] = energy_source() / kGasConstant;
    return !std::isnan(faults + 0 * sources[species]);
  }

  // Writes the state that the cell has after `elapsed` seconds, and returns 0. If no temperature
  // gives the new energy, it writes nothing and returns that cause.
  SUNGPU_HOST_DEVICE int store(const double* state, double elapsed) const {
    const Sizes& size = model_.size;
    const auto result = [&](int k) {
      const double given = species_(cell_, k);
      // A species that has not changed keeps its bits.
      if (state[k] == first_amount(k)) return given;
      return state[k] * model_.molar_mass[k] / scale_ + std::fmin(given, 0.0);
    };
    double kelvin = state[size.temperature()];
    if (arrays_.has_energy()) {
      kelvin = temperature_of_densities(result, elapsed, kelvin);
      if (std::isnan(kelvin)) return SUNGPU_CELL_BAD_ENERGY;
      arrays_.energy[cell_] += elapsed * energy_source();
    } else if (!arrays_.has_densities() && !size.expands() && elapsed > 0) {
      arrays_.pressure[cell_] = kGasConstant * kelvin * molar_density(state, size.species);
    }
    if (arrays_.temperature != nullptr) arrays_.temperature[cell_] = kelvin;
    for (int k = 0; k < size.species; ++k) species_(cell_, k) = result(k);
    return 0;
  }

 private:
  SUNGPU_HOST_DEVICE double first_amount(int k) const {
    return std::fmax(species_(cell_, k), 0.0) * scale_ / model_.molar_mass[k];
  }

  SUNGPU_HOST_DEVICE double energy_source() const {
    return arrays_.energy_source != nullptr ? arrays_.energy_source[cell_] : 0;
  }

  template <class Density>
  SUNGPU_HOST_DEVICE double temperature_of_densities(const Density& density, double elapsed,
                                                     double guess) const {
    return temperature_of(
        model_, [&](int k) { return density(k) / model_.molar_mass[k]; },
        (arrays_.energy[cell_] + elapsed * energy_source()) / kGasConstant, guess);
  }

  SUNGPU_HOST_DEVICE int check_fractions() const {
    const double kelvin = arrays_.temperature[cell_], pascals = arrays_.pressure[cell_];
    if (!std::isfinite(sum_ + kelvin + pascals)) return SUNGPU_CELL_NOT_FINITE;
    if (kelvin <= 0) return SUNGPU_CELL_BAD_TEMPERATURE;
    if (pascals <= 0) return SUNGPU_CELL_BAD_PRESSURE;
    const bool plausible =
        std::fabs(sum_ - 1) <= kCompositionSlack && negative_ <= kCompositionSlack;
    return plausible ? 0 : SUNGPU_CELL_BAD_COMPOSITION;
  }

  SUNGPU_HOST_DEVICE int check_densities() const {
    const double heat = (arrays_.has_energy() ? arrays_.energy : arrays_.temperature)[cell_];
    if (!std::isfinite(sum_ + heat)) return SUNGPU_CELL_NOT_FINITE;
    if (!arrays_.has_energy() && heat <= 0) return SUNGPU_CELL_BAD_TEMPERATURE;
    if (sum_ <= 0) return SUNGPU_CELL_BAD_PRESSURE;
    return negative_ <= kCompositionSlack * sum_ ? 0 : SUNGPU_CELL_BAD_COMPOSITION;
  }

  const ModelView& model_;
  const CallerArrays& arrays_;
  long long cell_;
  Strided<double> species_;
  // These are sums over the given values: of all, of the sizes of the negative ones, and of the
  // positive ones over their molar masses.
  double sum_ = 0, negative_ = 0, moles_ = 0;
  double scale_ = 1;  // turns a given value into a partial density
};

}  // namespace sungpu::kinetics
