#include "chemistry/reader/rate_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <vector>

namespace sungpu::kinetics {
namespace {

constexpr std::array kTypicalTemperatures{500.0, 1000.0, 2000.0};

bool is_blowers_masel(const RateEntry& entry) {
  return equal_ignoring_case(entry.type, "Blowers-Masel");
}

// A rate constant is a list of A, b and its energies, or a map of them. As in Cantera, an energy
// that is left out is zero.
struct RateConstant {
  Arrhenius arrhenius;
  double bond_energy;
};

RateConstant read_rate_constant(const Node& node, const RateEntry& entry, double order) {
  FieldNames names =
      is_blowers_masel(entry) ? FieldNames{"A", "b", "Ea0", "w"} : FieldNames{"A", "b", "Ea"};
  std::array<std::optional<Node>, 4> parts;
  if (node.is_list()) {
    const std::vector<Node> items = node.items();
    if (items.size() < 2 || items.size() > names.size()) {
      node.fail("expected a list of {}, but it has {}", names.size(), items.size());
    }
    std::copy(items.begin(), items.end(), parts.begin());
  } else {
    for (std::size_t k = 2; k < names.size(); ++k) parts[k] = node.find(std::string(names[k]));
    names.emplace_back("units");
    if (entry.law == RateLaw::plog) names.emplace_back("P");
    check_known_fields(node, names, {"Ea", "Ea0", "w", "P", "Ea-gas", "Ea-electron"},
                       "a rate constant of type " + entry.type);
    parts[0] = node["A"];
    parts[1] = node["b"];
  }

  const Units units = node.is_map() ? entry.units.within(node) : entry.units;
  const auto energy = [&](int k) { return parts[k] ? units.activation_temperature(*parts[k]) : 0; };
  const Arrhenius rate{units.rate_coefficient(*parts[0], order), parts[1]->number(), energy(2)};
  if (rate.a < 0 && entry.law != RateLaw::plog && !entry.allows_negative_a) {
    node.fail("a negative A needs 'negative-A: true'");
  }
  return {rate, energy(3)};
}

Arrhenius read_arrhenius(const Node& node, const RateEntry& entry, double order) {
  return read_rate_constant(node, entry, order).arrhenius;
}

void read_single_constant(const RateEntry& entry, Rate& rate) {
  const Node node = entry.node["rate-constant"];
  const RateConstant constant = read_rate_constant(node, entry, entry.order);
  rate.rate = constant.arrhenius;
  if (!is_blowers_masel(entry)) return;
  rate.bond_energy = constant.bond_energy;
  // Blowers and Masel's formula divides by w - Ea0, and is used only if Ea0 is positive.
  if (rate.rate.activation > 0 && constant.bond_energy == rate.rate.activation) {
    node.fail("the bond energy w must differ from Ea0");
  }
}

std::array<double, 5> read_troe(const Node& p) {
  check_known_fields(p, {"A", "T3", "T1", "T2"}, {}, "Troe parameters");
  return {p["A"].number(), Units::temperature(p["T3"]), Units::temperature(p["T1"]),
          p.find("T2") ? Units::temperature(p["T2"]) : 0};
}

std::array<double, 5> read_sri(const Node& p) {
  check_known_fields(p, {"A", "B", "C", "D", "E"}, {}, "SRI parameters");
  const std::array parameters{p["A"].number(), Units::temperature(p["B"]),
                              Units::temperature(p["C"]), p.find("D") ? p["D"].number() : 1,
                              p.find("E") ? p["E"].number() : 0};
  // The SRI formula raises A exp(-B / T) + exp(-T / C) to a fractional power, so that sum must
  // not be negative. A negative parameter A can make it so.
  const auto [a, b, c, d, e] = parameters;
  for (const double t : kTypicalTemperatures) {
    if (d < 0 || a * std::exp(-b / t) + std::exp(-t / c) < 0) {
      p.fail("the SRI parameters give no positive rate at {:g} K", t);
    }
  }
  return parameters;
}

std::array<double, 5> read_tsang(const Node& p) {
  check_known_fields(p, {"A", "B"}, {}, "Tsang parameters");
  return {p["A"].number(), p["B"].number()};
}

void read_broadening(const RateEntry& entry, Rate& rate) {
  struct Form {
    const char* name;
    Broadening broadening;
    std::array<double, 5> (*read)(const Node&);
  };
  const char* given = "Lindemann";
  for (const Form& form :
       {Form{"Troe", Broadening::troe, read_troe}, Form{"SRI", Broadening::sri, read_sri},
        Form{"Tsang", Broadening::tsang, read_tsang}}) {
    const std::optional<Node> parameters = entry.node.find(form.name);
    if (!parameters) continue;
    if (rate.broadening != Broadening::lindemann) {
      entry.node.fail("a reaction cannot have both {} and {} parameters", given, form.name);
    }
    given = form.name;
    rate.broadening = form.broadening;
    rate.broadening_parameters = form.read(*parameters);
  }
  const auto is_type = [&](const char* name) { return equal_ignoring_case(entry.type, name); };
  if (!is_type("falloff") && !is_type("chemically-activated") && !is_type(given)) {
    entry.node.fail("the type is {}, but the parameters are those of {}", entry.type, given);
  }
}

void read_limits(const RateEntry& entry, Rate& rate) {
  const double high_order = entry.order - (entry.law == RateLaw::chemically_activated ? 1 : 0);
  rate.rate = read_arrhenius(entry.node["high-P-rate-constant"], entry, high_order);
  rate.low_pressure = read_arrhenius(entry.node["low-P-rate-constant"], entry, high_order + 1);
  if (rate.rate.a * rate.low_pressure.a < 0) entry.node.fail("the two limits differ in sign");
  read_broadening(entry, rate);
}

std::vector<PlogTerm> read_plog(const RateEntry& entry) {
  const Node list = entry.node["rate-constants"];
  std::vector<PlogTerm> terms;
  for (const Node& term : list.items()) {
    terms.push_back(
        {entry.units.within(term).pressure(term["P"]), read_arrhenius(term, entry, entry.order)});
  }
  if (terms.empty()) list.fail("there are no rate constants");
  std::stable_sort(terms.begin(), terms.end(),
                   [](const PlogTerm& a, const PlogTerm& b) { return a.pressure < b.pressure; });

  // The rate is interpolated in its logarithm, so the terms at each pressure must not add up to a
  // negative rate. This is checked at a few typical temperatures.
  for (const double temperature : kTypicalTemperatures) {
    std::map<double, double> sums;
    for (const auto& [pressure, rate] : terms) {
      sums[pressure] +=
          rate.a * std::pow(temperature, rate.b) * std::exp(-rate.activation / temperature);
    }
    for (const auto& [pressure, sum] : sums) {
      if (sum < 0) list.fail("the rate is negative at {:g} Pa and {:g} K", pressure, temperature);
    }
  }
  return terms;
}

ChebyshevFit read_chebyshev(const RateEntry& entry) {
  ChebyshevFit fit;
  const std::vector<Node> temperatures = entry.node["temperature-range"].items(2);
  const std::vector<Node> pressures = entry.node["pressure-range"].items(2);
  fit.temperatures = {Units::temperature(temperatures[0]), Units::temperature(temperatures[1])};
  fit.pressures = {entry.units.pressure(pressures[0]), entry.units.pressure(pressures[1])};
  if (fit.temperatures[0] <= 0 || fit.temperatures[0] >= fit.temperatures[1] ||
      fit.pressures[0] >= fit.pressures[1]) {
    entry.node.fail("the temperature and pressure ranges must be positive and rising");
  }

  const std::vector<Node> rows = entry.node["data"].items();
  if (rows.empty() || rows[0].items().empty()) entry.node["data"].fail("there are no coefficients");
  for (const Node& row : rows) {
    fit.coefficients.emplace_back();
    for (const Node& value : row.items(rows[0].items().size())) {
      fit.coefficients.back().push_back(value.number());
    }
  }
  fit.coefficients[0][0] += std::log10(entry.units.rate_coefficient_unit(entry.order));
  return fit;
}

}  // namespace

FieldNames rate_fields(RateLaw law) {
  switch (law) {
    case RateLaw::linear_burke: return {"colliders"};
    case RateLaw::falloff:
    case RateLaw::chemically_activated:
      return {"low-P-rate-constant", "high-P-rate-constant", "Troe", "SRI", "Tsang"};
    case RateLaw::plog: return {"rate-constants"};
    case RateLaw::chebyshev: return {"temperature-range", "pressure-range", "data"};
    case RateLaw::three_body:
    case RateLaw::elementary: break;
  }
  return {"rate-constant"};
}

const FieldNames& fields_of_all_rates() {
  static const FieldNames kFields = [] {
    FieldNames fields{"efficiencies", "default-efficiency"};
    for (const RateLaw law : {RateLaw::linear_burke, RateLaw::falloff, RateLaw::plog,
                              RateLaw::chebyshev, RateLaw::elementary}) {
      for (const std::string_view field : rate_fields(law)) fields.push_back(field);
    }
    return fields;
  }();
  return kFields;
}

Rate read_rate(const RateEntry& entry) {
  Rate rate;
  rate.law = entry.law;
  switch (entry.law) {
    case RateLaw::linear_burke: break;
    case RateLaw::falloff:
    case RateLaw::chemically_activated: read_limits(entry, rate); break;
    case RateLaw::plog: rate.plog = read_plog(entry); break;
    case RateLaw::chebyshev: rate.chebyshev = read_chebyshev(entry); break;
    case RateLaw::three_body:
    case RateLaw::elementary: read_single_constant(entry, rate); break;
  }
  return rate;
}

}  // namespace sungpu::kinetics
