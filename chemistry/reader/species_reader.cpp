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

  // With two NASA7 fits, only the middle temperature decides which fit is used, as in Cantera. The
  // order of the three temperatures is then not checked, because files that were converted from
  // Chemkin's format often have the outer ones out of order.
  const bool must_rise = count == 9 || fits.size() > 2;
  std::vector<ThermoRange> ranges(fits.size());
  for (std::size_t r = 0; r < fits.size(); ++r) {
    const double bound = Units::temperature(bounds[r]);
    if (must_rise && bound > Units::temperature(bounds[r + 1])) {
      bounds[r].fail("the temperature ranges must rise");
    }
    // As in Cantera, a temperature exactly on the bound between two ranges uses the lower range for
    // NASA7 fits, and the upper range for NASA9 fits.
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
  // The balance of each reaction is checked for every element of its species. Limiting the number
  // of elements bounds the time of that check.
  constexpr std::size_t kMostElements = 200;
  if (species.elements.size() > kMostElements)
    node.fail("the species exceeds the limit of {} elements", kMostElements);
  return species;
}

}  // namespace kinetics
