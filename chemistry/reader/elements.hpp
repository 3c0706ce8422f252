// The elements of a phase, and their atomic weights.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "chemistry/reader/node.hpp"

namespace sungpu::kinetics {

struct Element {
  std::string symbol;  // in lower case
  double weight;       // kg/kmol
};

// A phase that declares no elements has all those of the periodic table that have a standard atomic
// weight, and also deuterium (D), tritium (Tr) and the electron (E). As in Cantera, a file names
// one of these by its exact symbol, or by its English name in upper or lower case.
class Elements {
 public:
  // Restricts the phase to the elements that are declared from now on.
  void expect_declarations() { declared_.emplace(); }

  // Adds the element `name`. Its `definition` is an entry of an elements section; without one it
  // must be a standard element.
  void declare(const Node& name, const std::optional<Node>& definition);

  // Returns false if the phase declares its elements, and this is not among them.
  bool admits(const std::string& name) const { return !declared_ || declared_->count(name) > 0; }

  // Throws, with the file and line of `where`, if the phase has no such element.
  Element get(const std::string& name, const Node& where) const;

 private:
  std::optional<std::map<std::string, Element>> declared_;
};

}  // namespace sungpu::kinetics
