// Parses reaction equations such as "2 OH (+M) <=> H2O2 (+M)".
#pragma once

#include <map>
#include <optional>
#include <string>

#include "chemistry/reader/node.hpp"

namespace kinetics {

struct Equation {
  using Side = std::map<std::string, double>;

  // "M" is removed from the reactants and products. A species that acts as the collider stays in
  // both.
  explicit Equation(const Node& node);

  Side reactants, products;
  bool reversible = false;
  bool has_third_body = false;                  // "+ M"
  std::optional<std::string> falloff_collider;  // "M" or a species, from "(+...)"
};

}  // namespace kinetics
