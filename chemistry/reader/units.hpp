// Converts Cantera's units: both the defaults that `units` blocks set, and values such as "1.2e13
// cm^3/mol/s".
#pragma once

#include <optional>

#include "chemistry/reader/node.hpp"

namespace sungpu::kinetics {

// The default units that apply in one part of a file. All results are in kmol, m, s, K, Pa and J.
class Units {
 public:
  // Returns these units, overridden by the `units` block of `owner`, if it has one.
  Units within(const Node& owner) const;

  static double temperature(const Node& value);
  double pressure(const Node& value) const;
  double molar_energy(const Node& value) const;
  double molar_entropy(const Node& value) const;  // or a molar heat capacity
  double activation_temperature(const Node& energy) const;

  // The unit of a rate coefficient depends on `order`, the total order of the reaction.
  double rate_coefficient(const Node& value, double order) const;
  double rate_coefficient_unit(double order) const;

 private:
  double length_ = 1;
  double time_ = 1;
  double quantity_ = 1;
  double energy_ = 1;
  double pressure_ = 1;
  // If this is not set, activation energies have the unit energy_ / quantity_.
  std::optional<double> kelvin_per_activation_energy_;
};

}  // namespace sungpu::kinetics
