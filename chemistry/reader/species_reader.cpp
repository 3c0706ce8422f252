#include "chemistry/reader/species_reader.hpp"

#include <algorithm>
#include <cmath>

#include "chemistry/reader/thermo_reader.hpp"

namespace sungpu::kinetics {

Species read_species(const Node& node, const Units& units, const Elements& elements) {
  const Node thermo = node["thermo"];
  Species species{node["name"].text(), {}, read_thermo(thermo, units.within(node).within(thermo))};
  const auto composition = node["composition"].fields();
  // The balance of each reaction is checked for every element of its species. Limiting the number
  // of elements bounds the time of that check.
  constexpr std::size_t kMostElements = 200;
  if (composition.size() > kMostElements) {
    node.fail("the species exceeds the limit of {} elements", kMostElements);
  }
  for (const auto& [name, count] : composition) {
    const Element element = elements.get(name, count);
    if (count.number() != 0) species.elements[element.symbol] += count.number();
    species.molar_mass += count.number() * element.weight;
  }
  if (!std::isfinite(species.molar_mass)) node.fail("the molar mass is out of range");
  // Mass fractions are divided by the molar mass, so Cantera gives a species without atoms this
  // one.
  constexpr double kLeastMolarMass = 1e-20;
  species.molar_mass = std::max(species.molar_mass, kLeastMolarMass);
  return species;
}

}  // namespace sungpu::kinetics
