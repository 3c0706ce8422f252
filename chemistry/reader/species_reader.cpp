#include "chemistry/reader/species_reader.hpp"

#include <cmath>

namespace kinetics {
namespace {

std::vector<ThermoRange> read_thermo(const Node& node, const Units& units) {
  const Node model = node["model"];
  if (!model.is("NASA7") && !model.is("NASA9")) {
    model.fail("the thermo model '{}' is not supported, only NASA7 and NASA9", model.text());
  }
  const std::size_t count = model.is("NASA7") ? 7 : 9;
  const std::optional<Node> reference = node.find("reference-pressure");
  const double reference_pressure = reference ? units.pressure(*reference) : kAtmosphere;

  const std::vector<Node> fits = node["data"].items();
  if (fits.empty()) node["data"].fail("there are no coefficients");
  const std::vector<Node> bounds = node["temperature-ranges"].items(fits.size() + 1);

  // Two NASA7 fits are told apart by the middle temperature alone, as in Cantera. Files that were
  // converted from Chemkin's often have outer temperatures that are out of order.
  const bool must_rise = count == 9 || fits.size() > 2;
  std::vector<ThermoRange> ranges(fits.size());
  for (std::size_t r = 0; r < fits.size(); ++r) {
    const double bound = Units::temperature(bounds[r]);
    if (must_rise && bound > Units::temperature(bounds[r + 1])) {
      bounds[r].fail("the temperature ranges must rise");
    }
    // As in Cantera, a bound itself belongs to the lower NASA7 range and to the upper NASA9 one.
    ranges[r].from = count == 7 ? std::nextafter(bound, HUGE_VAL) : bound;
    std::size_t k = 9 - count;
    for (const Node& value : fits[r].items(count)) ranges[r].a[k++] = value.number();
    ranges[r].a[8] += std::log(reference_pressure / kGasConstant);
  }
  return ranges;
}

}  // namespace

Species read_species(const Node& node, const Units& units) {
  const Node thermo = node["thermo"];
  Species species{node["name"].text(), {}, read_thermo(thermo, units.within(node).within(thermo))};
  for (const auto& [element, count] : node["composition"].fields()) {
    if (count.number() != 0) species.elements[sungpu::lowercase(element)] = count.number();
  }
  // Every reaction of the species is balanced over all of its elements, so their number is limited.
  constexpr std::size_t kMostElements = 200;
  if (species.elements.size() > kMostElements)
    node.fail("the species exceeds the limit of {} elements", kMostElements);
  return species;
}

}  // namespace kinetics
