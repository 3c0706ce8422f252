#include "chemistry/reader/thermo_reader.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>

namespace sungpu::kinetics {
namespace {

constexpr double kStandardTemperature = 298.15;

// Returns the start of a range that leaves the temperature `bound` itself to the range below. In
// Cantera every model but NASA9 does so.
double just_above(double bound) { return std::nextafter(bound, HUGE_VAL); }

// Reads fits of `count` coefficients, and stores them as the last of each range's nine.
std::vector<ThermoRange> read_polynomials(const Node& node, std::size_t count) {
  const std::vector<Node> fits = node["data"].items();
  if (fits.empty()) node["data"].fail("there are no coefficients");
  const std::vector<Node> bounds = node["temperature-ranges"].items(fits.size() + 1);

  // With two fits of seven coefficients, only the middle temperature decides which fit is used, as
  // in Cantera. The order of the three temperatures is then not checked, because files that were
  // converted from Chemkin's format often have the outer ones out of order.
  const bool must_rise = count == 9 || fits.size() > 2;
  std::vector<ThermoRange> ranges(fits.size());
  for (std::size_t r = 0; r < fits.size(); ++r) {
    const double bound = Units::temperature(bounds[r]);
    if (must_rise && bound > Units::temperature(bounds[r + 1])) {
      bounds[r].fail("the temperature ranges must rise");
    }
    ranges[r].from = count == 7 ? just_above(bound) : bound;
    std::size_t k = 9 - count;
    for (const Node& value : fits[r].items(count)) ranges[r].a[k++] = value.number();
  }
  return ranges;
}

// Shomate's form is c_p = A + B t + C t^2 + D t^3 + E / t^2, with t = T / 1000 K. F and G are the
// constants of the enthalpy and the entropy. The units are always J/mol/K, and kJ/mol for F.
std::vector<ThermoRange> read_shomate(const Node& node) {
  std::vector<ThermoRange> ranges = read_polynomials(node, 7);
  for (ThermoRange& range : ranges) {
    const auto over_r = [&](char letter) { return range.a[2 + letter - 'A'] * 1e3 / kGasConstant; };
    range = {range.from,
             {over_r('E') * 1e6, 0, over_r('A'), over_r('B') * 1e-3, over_r('C') * 1e-6,
              over_r('D') * 1e-9, 0, over_r('F') * 1e3, over_r('G') - over_r('A') * std::log(1e3)}};
  }
  return ranges;
}

// A temperature, with the molar enthalpy and entropy there. Both are divided by R.
struct ThermoPoint {
  double temperature, enthalpy, entropy;
};

// Returns the fit that passes through `point` with the constant heat capacity c_p / R.
ThermoRange constant_heat_capacity(double from, const ThermoPoint& point, double capacity) {
  return {from,
          {0, 0, capacity, 0, 0, 0, 0, point.enthalpy - capacity * point.temperature,
           point.entropy - capacity * std::log(point.temperature)}};
}

double read_reference_enthalpy(const Node& node, const Units& units) {
  return node.find("h0") ? units.molar_energy(node["h0"]) / kGasConstant : 0;
}

std::vector<ThermoRange> read_constant_cp(const Node& node, const Units& units) {
  const auto over_r = [&](const char* key) {
    return node.find(key) ? units.molar_entropy(node[key]) / kGasConstant : 0;
  };
  const double temperature =
      node.find("T0") ? Units::temperature(node["T0"]) : kStandardTemperature;
  if (temperature <= 0) node["T0"].fail("T0 must be positive");
  return {constant_heat_capacity(
      0, {temperature, read_reference_enthalpy(node, units), over_r("s0")}, over_r("cp0"))};
}

// Returns the Gibbs energies, divided by R, by their temperatures.
std::map<double, double> read_gibbs_energies(const Node& node, const Units& units) {
  const bool dimensionless = node.flag("dimensionless");
  std::map<double, double> energies;
  for (const auto& [key, value] : node["data"].fields()) {
    const double temperature = parse_number(key).value_or(0);
    if (temperature <= 0) value.fail("'{}' is not a positive temperature", key);
    const double energy =
        dimensionless ? value.number() * temperature : units.molar_energy(value) / kGasConstant;
    if (!energies.emplace(temperature, energy).second) {
      value.fail("the temperature {} is given twice", key);
    }
  }
  if (energies.size() < 2 || energies.count(kStandardTemperature) == 0) {
    node["data"].fail("Gibbs energies are needed at 298.15 K and at least one other temperature");
  }
  return energies;
}

// Between two neighbouring temperatures the heat capacity is constant, and the enthalpy and the
// entropy are continuous. Both are known at 298.15 K, so the intervals follow one by one in either
// direction from there. The outermost intervals extend beyond the table.
std::vector<ThermoRange> read_piecewise_gibbs(const Node& node, const Units& units) {
  const std::map<double, double> energies = read_gibbs_energies(node, units);
  const auto standard = energies.find(kStandardTemperature);
  const double enthalpy = read_reference_enthalpy(node, units);

  std::vector<ThermoRange> ranges;
  const auto extend = [&](auto next, auto end) {
    ThermoPoint known{kStandardTemperature, enthalpy,
                      (enthalpy - standard->second) / kStandardTemperature};
    for (; next != end; ++next) {
      const auto [temperature, energy] = *next;
      // g = h + c_p (T - T0) - T (s + c_p log(T / T0)) is solved for c_p.
      const double step = temperature - known.temperature;
      const double log_ratio = std::log(temperature / known.temperature);
      const double capacity = (energy - known.enthalpy + temperature * known.entropy) /
                              (step - temperature * log_ratio);
      ranges.push_back(constant_heat_capacity(just_above(std::min(temperature, known.temperature)),
                                              known, capacity));
      known = {temperature, known.enthalpy + capacity * step, known.entropy + capacity * log_ratio};
    }
  };
  extend(std::make_reverse_iterator(standard), energies.rend());
  std::reverse(ranges.begin(), ranges.end());
  extend(std::next(standard), energies.end());
  return ranges;
}

std::vector<ThermoRange> read_thermo_model(const Node& node, const Units& units) {
  const Node model = node["model"];
  if (model.is("NASA7")) return read_polynomials(node, 7);
  if (model.is("NASA9")) return read_polynomials(node, 9);
  if (model.is("Shomate")) return read_shomate(node);
  if (model.is("constant-cp")) return read_constant_cp(node, units);
  if (model.is("piecewise-Gibbs")) return read_piecewise_gibbs(node, units);
  model.fail(
      "the thermo model '{}' is none of NASA7, NASA9, Shomate, constant-cp and piecewise-Gibbs",
      model.text());
}

}  // namespace

std::vector<ThermoRange> read_thermo(const Node& node, const Units& units) {
  std::vector<ThermoRange> ranges = read_thermo_model(node, units);
  const std::optional<Node> reference = node.find("reference-pressure");
  const double reference_pressure = reference ? units.pressure(*reference) : kAtmosphere;
  for (ThermoRange& range : ranges) {
    range.a[8] += std::log(reference_pressure / kGasConstant);
    for (const double coefficient : range.a) {
      if (!std::isfinite(coefficient)) node.fail("the thermodynamic data are out of range");
    }
  }
  return ranges;
}

}  // namespace sungpu::kinetics
