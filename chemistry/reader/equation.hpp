// Parses reaction equations such as "2 OH (+M) <=> H2O2 (+M)".
#pragma once

#include <map>
#include <optional>
#include <string>

#include "chemistry/reader/node.hpp"

namespace sungpu::kinetics {

struct Equation {
  using Side = std::map<std::string, double>;

  // Parses the text of `node`. The generic third body "M" is not stored in `reactants` and
  // `products`. A named species that acts as the third body, as AR does in "H + O2 + AR <=> HO2 +
  // AR", is stored in both maps.
  explicit Equation(const Node& node);

  Side reactants, products;
  bool reversible = false;
  bool has_third_body = false;                  // "+ M"
  std::optional<std::string> falloff_collider;  // "M" or a species, from "(+...)"
};

}  // namespace sungpu::kinetics
