#include "chemistry/reader/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "chemistry/mechanism.hpp"

namespace sungpu::kinetics {
namespace {

constexpr double kAvogadro = 6.02214076e26;

// Powers of mass, length, time, quantity and temperature.
using Dimension = std::array<double, 5>;
constexpr Dimension kNone{}, kMass{1}, kLength{0, 1}, kTime{0, 0, 1}, kQuantity{0, 0, 0, 1},
    kTemperature{0, 0, 0, 0, 1}, kVolume{0, 3}, kForce{1, 1, -2}, kEnergy{1, 2, -2},
    kPressure{1, -1, -2}, kMolarEnergy{1, 2, -2, -1}, kMolarEntropy{1, 2, -2, -1, -1};

struct Unit {
  double size;
  Dimension dimension;

  bool is(const Dimension& other) const {
    return std::equal(other.begin(), other.end(), dimension.begin(),
                      [](double a, double b) { return std::abs(a - b) < 1e-6; });
  }
};

Unit named_unit(std::string_view name, const Node& where) {
  static const std::map<std::string, Unit, std::less<>> kUnits{
      {"1", {1, kNone}},
      {"g", {1e-3, kMass}},
      {"m", {1, kLength}},
      {"micron", {1e-6, kLength}},
      {"angstrom", {1e-10, kLength}},
      {"\u00C5", {1e-10, kLength}},
      {"s", {1, kTime}},
      {"min", {60, kTime}},
      {"hr", {3600, kTime}},
      {"mol", {1e-3, kQuantity}},
      {"gmol", {1e-3, kQuantity}},
      {"mole", {1e-3, kQuantity}},
      {"kgmol", {1, kQuantity}},
      {"molec", {1 / kAvogadro, kQuantity}},
      {"K", {1, kTemperature}},
      {"m\u00B3", {1, kVolume}},
      {"l", {1e-3, kVolume}},
      {"L", {1e-3, kVolume}},
      {"liter", {1e-3, kVolume}},
      {"cc", {1e-6, kVolume}},
      {"N", {1, kForce}},
      {"dyn", {1e-5, kForce}},
      {"J", {1, kEnergy}},
      {"cal", {4.184, kEnergy}},
      {"erg", {1e-7, kEnergy}},
      {"eV", {1.602176634e-19, kEnergy}},
      {"Pa", {1, kPressure}},
      {"bar", {1e5, kPressure}},
      {"atm", {kAtmosphere, kPressure}},
  };
  static const std::map<char, double> kPrefixes{
      {'Y', 1e24},  {'Z', 1e21},  {'E', 1e18},  {'P', 1e15},  {'T', 1e12}, {'G', 1e9},  {'M', 1e6},
      {'k', 1e3},   {'h', 1e2},   {'d', 1e-1},  {'c', 1e-2},  {'m', 1e-3}, {'u', 1e-6}, {'n', 1e-9},
      {'p', 1e-12}, {'f', 1e-15}, {'a', 1e-18}, {'z', 1e-21}, {'y', 1e-24}};
  if (const auto unit = kUnits.find(name); unit != kUnits.end()) return unit->second;
  if (!name.empty()) {
    const auto prefix = kPrefixes.find(name.front());
    const auto unit = kUnits.find(name.substr(1));
    if (prefix != kPrefixes.end() && unit != kUnits.end()) {
      return {prefix->second * unit->second.size, unit->second.dimension};
    }
  }
  where.fail("the unit '{}' is not supported", name);
}

// Parses named units with optional powers, joined by * and /.
Unit parse_unit(std::string_view text, const Node& where) {
  Unit result{1, kNone};
  for (double sign = 1;;) {
    const std::size_t end = text.find_first_of("*/");
    const std::string_view term = text.substr(0, end);
    const std::size_t caret = term.find('^');
    const std::optional<double> power =
        caret == std::string_view::npos ? 1.0 : parse_number(term.substr(caret + 1));
    if (!power) where.fail("the unit '{}' has no number for its power", term);

    const Unit unit = named_unit(trimmed(term.substr(0, caret)), where);
    result.size *= std::pow(unit.size, sign * *power);
    for (std::size_t d = 0; d < kNone.size(); ++d) {
      result.dimension[d] += sign * *power * unit.dimension[d];
    }
    if (end == std::string_view::npos) return result;
    sign = text[end] == '/' ? -1 : 1;
    text.remove_prefix(end + 1);
  }
}

struct Quantity {
  double number;
  std::optional<Unit> unit;
};

Quantity parse_quantity(const Node& value) {
  const std::string text = value.text();
  const std::size_t space = text.find_first_of(" \t");
  if (space == std::string::npos) return {value.number(), std::nullopt};
  const std::optional<double> number = parse_number(text.substr(0, space));
  if (!number) value.fail("'{}' is not a number with a unit", text);
  return {*number, parse_unit(text.substr(space + 1), value)};
}

double size_of(const Unit& unit, const Dimension& dimension, const std::string& what,
               const Node& where) {
  if (!unit.is(dimension)) where.fail("'{}' does not have the unit of {}", where.text(), what);
  return unit.size;
}

double in_range(double converted, const Node& value) {
  if (!std::isfinite(converted)) value.fail("'{}' is out of range in SI units", value.text());
  return converted;
}

double convert(const Node& value, const Dimension& dimension, const std::string& what,
               double default_unit) {
  const auto [number, unit] = parse_quantity(value);
  return in_range(number * (unit ? size_of(*unit, dimension, what, value) : default_unit), value);
}

// Returns the factor that converts an activation energy in this unit to kelvins. The unit may be an
// energy per mole, an energy per molecule or a temperature.
double kelvin_per(const Unit& unit, const Node& where) {
  if (unit.is(kTemperature)) return unit.size;
  if (unit.is(kEnergy)) return unit.size * kAvogadro / kGasConstant;
  return size_of(unit, kMolarEnergy, "an activation energy", where) / kGasConstant;
}

}  // namespace

Units Units::within(const Node& owner) const {
  Units units = *this;
  const std::optional<Node> block = owner.find("units");
  if (!block) return units;
  block->allow_only({"length", "time", "quantity", "energy", "pressure", "activation-energy",
                     "mass", "temperature", "current"},
                    "a units block");
  // The keys `mass` and `current` are accepted but not read, because no value in a gas-phase
  // mechanism depends on those units.
  const auto read = [&](const char* key, const Dimension& dimension, double otherwise) {
    const std::optional<Node> field = block->find(key);
    return field ? size_of(parse_unit(field->text(), *field), dimension, key, *field) : otherwise;
  };
  units.length_ = read("length", kLength, length_);
  units.time_ = read("time", kTime, time_);
  units.quantity_ = read("quantity", kQuantity, quantity_);
  units.energy_ = read("energy", kEnergy, energy_);
  units.pressure_ = read("pressure", kPressure, pressure_);
  if (read("temperature", kTemperature, 1) != 1) block->fail("temperatures must be in K");
  if (const std::optional<Node> field = block->find("activation-energy")) {
    units.kelvin_per_activation_energy_ = kelvin_per(parse_unit(field->text(), *field), *field);
  }
  return units;
}

double Units::temperature(const Node& value) {
  return convert(value, kTemperature, "a temperature", 1);
}

double Units::pressure(const Node& value) const {
  const double result = convert(value, kPressure, "a pressure", pressure_);
  if (result <= 0) value.fail("a pressure must be positive");
  return result;
}

double Units::molar_energy(const Node& value) const {
  return convert(value, kMolarEnergy, "an energy per mole", energy_ / quantity_);
}

double Units::molar_entropy(const Node& value) const {
  return convert(value, kMolarEntropy, "an energy per mole and kelvin", energy_ / quantity_);
}

double Units::activation_temperature(const Node& energy) const {
  const auto [number, unit] = parse_quantity(energy);
  const double by_default =
      kelvin_per_activation_energy_.value_or(energy_ / quantity_ / kGasConstant);
  return in_range(number * (unit ? kelvin_per(*unit, energy) : by_default), energy);
}

double Units::rate_coefficient(const Node& value, double order) const {
  return convert(value, {0, 3 * (order - 1), -1, 1 - order},
                 fmt::format("a rate coefficient of order {:g}", order),
                 rate_coefficient_unit(order));
}

double Units::rate_coefficient_unit(double order) const {
  return std::pow(length_ * length_ * length_ / quantity_, order - 1) / time_;
}

}  // namespace sungpu::kinetics
