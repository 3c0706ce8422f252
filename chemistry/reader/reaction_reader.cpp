#include "chemistry/reader/reaction_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "chemistry/reader/equation.hpp"

namespace kinetics {
namespace {

constexpr std::array kTypicalTemperatures{500.0, 1000.0, 2000.0};

template <class Map>
double total(const Map& amounts) {
  double sum = 0;
  for (const auto& [key, amount] : amounts) sum += amount;
  return sum;
}

bool is_whole(double amount) { return amount == std::floor(amount); }

bool is_whole(const Equation::Side& side) {
  return std::all_of(side.begin(), side.end(),
                     [](const auto& term) { return is_whole(term.second); });
}

class ReactionReader {
 public:
  ReactionReader(const Node& node, const Units& units, const ReactionContext& context)
      : node_(node), units_(units.within(node)), context_(context), equation_(node["equation"]) {}

  std::optional<ListedReaction> read() {
    if (context_.skip_undeclared_species && has_undeclared_species()) return std::nullopt;
    choose_law();
    const bool named = collider_ && collider_ != "M";
    if (named && context_.skip_undeclared_third_bodies && !is_declared(*collider_)) {
      return std::nullopt;
    }
    check_fields();
    read_third_body();
    read_stoichiometry();
    read_orders();
    read_rate();
    reaction_.source = fmt::format("'{}' ({})", node_["equation"].text(), node_.file_and_line());
    return ListedReaction{reaction_, node_, node_.flag("duplicate"),
                          named ? std::optional(index_of(*collider_, node_)) : std::nullopt};
  }

 private:
  bool has_two_limits() const {
    return reaction_.law == RateLaw::falloff || reaction_.law == RateLaw::chemically_activated;
  }
  bool has_efficiencies() const { return has_two_limits() || reaction_.law == RateLaw::three_body; }

  bool is_declared(const std::string& name) const {
    return context_.index.find(name, node_).has_value();
  }

  int index_of(const std::string& name, const Node& where) const {
    const std::optional<int> found = context_.index.find(name, where);
    if (!found) where.fail("the phase has no species '{}'", name);
    return *found;
  }

  bool has_undeclared_species() const {
    const auto has_undeclared = [&](const auto& terms) {
      return std::any_of(terms.begin(), terms.end(),
                         [&](const auto& term) { return !is_declared(term.first); });
    };
    const std::string collider = equation_.falloff_collider.value_or("M");
    if (has_undeclared(equation_.reactants) || has_undeclared(equation_.products) ||
        (collider != "M" && !is_declared(collider))) {
      return true;
    }
    const std::optional<Node> orders = node_.find("orders");
    return orders && has_undeclared(orders->fields());
  }

  // Returns the species that acts as the third body on both sides of the reaction, as AR does in H
  // + O2 + AR <=> HO2 + AR.
  std::optional<std::string> explicit_collider(bool declared_three_body) const {
    const std::optional<Node> efficiencies = node_.find("efficiencies");
    if (!declared_three_body && !efficiencies) return implied_collider();
    std::vector<std::string> candidates;
    for (const auto& [name, coefficient] : equation_.reactants) {
      const auto product = equation_.products.find(name);
      if (product != equation_.products.end() && is_whole(coefficient) &&
          is_whole(product->second) &&
          (!efficiencies || efficiencies->find(name, Node::Match::exact))) {
        candidates.push_back(name);
      }
    }
    if (candidates.size() != 1) {
      node_.fail("a three-body reaction needs M, or one named collider, on both sides");
    }
    return candidates.front();
  }

  // Returns the species, if any, that Cantera takes for a third body although the reaction is not
  // declared as three-body. It must be the only molecule that appears on both sides of the
  // reaction, all coefficients must be whole, and one side must have three molecules. That molecule
  // does not count as a reactant, so an explicit order for its species gives a further factor in
  // the rate.
  std::optional<std::string> implied_collider() const {
    if (sungpu::equal_ignoring_case(node_.text("type", ""), "elementary") ||
        !is_whole(equation_.reactants) || !is_whole(equation_.products) ||
        (total(equation_.reactants) != 3 && total(equation_.products) != 3)) {
      return std::nullopt;
    }
    std::optional<std::string> collider;
    for (const auto& [name, coefficient] : equation_.reactants) {
      const auto product = equation_.products.find(name);
      if (product == equation_.products.end()) continue;
      if (collider || std::min(coefficient, product->second) > 1) return std::nullopt;
      collider = name;
    }
    return collider;
  }

  void choose_law() {
    static const std::map<std::string, RateLaw> kLaws{
        {"elementary", RateLaw::elementary},
        {"Arrhenius", RateLaw::elementary},
        {"three-body", RateLaw::three_body},
        {"three-body-Arrhenius", RateLaw::three_body},
        {"falloff", RateLaw::falloff},
        {"Lindemann", RateLaw::falloff},
        {"Troe", RateLaw::falloff},
        {"SRI", RateLaw::falloff},
        {"chemically-activated", RateLaw::chemically_activated},
        {"pressure-dependent-Arrhenius", RateLaw::plog},
        {"Chebyshev", RateLaw::chebyshev}};
    type_ = node_.text("type", equation_.falloff_collider ? "falloff" : "elementary");
    const auto law = std::find_if(kLaws.begin(), kLaws.end(), [&](const auto& entry) {
      return sungpu::equal_ignoring_case(entry.first, type_);
    });
    if (law == kLaws.end()) node_["type"].fail("the reaction type '{}' is not supported", type_);
    reaction_.law = law->second;

    if (reaction_.law == RateLaw::elementary || reaction_.law == RateLaw::three_body) {
      collider_ =
          equation_.has_third_body ? "M" : explicit_collider(reaction_.law == RateLaw::three_body);
      if (collider_) reaction_.law = RateLaw::three_body;
    } else if (equation_.has_third_body) {
      node_.fail("'+ M' is not supported in a reaction of type {}", type_);
    } else if (has_two_limits()) {
      collider_ = equation_.falloff_collider;
    } else {
      collider_ = implied_collider();
    }
    // Older files write (+M) in Chebyshev reactions. It has no effect on the rate, and is accepted.
    const bool decorative =
        reaction_.law == RateLaw::chebyshev && equation_.falloff_collider == "M";
    if (has_two_limits() != equation_.falloff_collider.has_value() && !decorative) {
      node_.fail("a reaction of type {}{} a third body such as (+M)", type_,
                 has_two_limits() ? " needs" : " cannot have");
    }
  }

  void check_fields() const {
    std::vector<std::string_view> keys{"equation",
                                       "type",
                                       "duplicate",
                                       "note",
                                       "id",
                                       "units",
                                       "orders",
                                       "negative-A",
                                       "negative-orders",
                                       "nonreactant-orders"};
    if (has_efficiencies()) keys.insert(keys.end(), {"efficiencies", "default-efficiency"});
    if (has_two_limits()) {
      keys.insert(keys.end(), {"low-P-rate-constant", "high-P-rate-constant", "Troe", "SRI"});
    } else if (reaction_.law == RateLaw::plog) {
      keys.emplace_back("rate-constants");
    } else if (reaction_.law == RateLaw::chebyshev) {
      keys.insert(keys.end(), {"temperature-range", "pressure-range", "data"});
    } else {
      keys.emplace_back("rate-constant");
    }
    node_.allow_only(keys, "a reaction of type " + type_);
  }

  void read_third_body() {
    if (!has_efficiencies()) return;
    const bool is_mixture = *collider_ == "M";
    const std::optional<Node> fallback = node_.find("default-efficiency");
    reaction_.default_efficiency = fallback ? fallback->number() : is_mixture ? 1 : 0;
    if (!is_mixture) reaction_.efficiencies[index_of(*collider_, node_)] = 1;

    if (const std::optional<Node> efficiencies = node_.find("efficiencies")) {
      Amounts given;
      for (const auto& [name, value] : efficiencies->fields()) {
        if (context_.skip_undeclared_third_bodies && !is_declared(name)) continue;
        const int k = index_of(name, value);
        if (!given.emplace(k, value.number()).second) value.fail("{} has two efficiencies", name);
        reaction_.efficiencies[k] = value.number();
      }
    }
    if (!is_mixture && (reaction_.default_efficiency != 0 || reaction_.efficiencies.size() > 1)) {
      node_.fail("the third body is {}, so no other species can have an efficiency", *collider_);
    }
  }

  void read_stoichiometry() {
    reaction_.reversible = equation_.reversible;
    std::map<std::string, double> gained;
    std::map<std::string, double> present;
    const auto read_side = [&](const Equation::Side& side, double sign, Amounts& amounts) {
      for (const auto& [name, written] : side) {
        const bool is_collider = !has_two_limits() && collider_ == name;
        const double coefficient = written - (is_collider ? 1 : 0);
        const int k = index_of(name, node_);
        if (coefficient > 0) amounts[k] += coefficient;
        for (const auto& [element, count] : context_.species[k].elements) {
          gained[element] += sign * coefficient * count;
          present[element] += std::abs(coefficient * count);
        }
      }
    };
    read_side(equation_.reactants, -1, reaction_.reactants);
    read_side(equation_.products, 1, reaction_.products);
    for (const auto& [element, gain] : gained) {
      if (std::abs(gain) > 1e-4 * present[element]) {
        node_.fail("the equation '{}' does not balance element {}", node_["equation"].text(),
                   element);
      }
    }
  }

  void read_orders() {
    reaction_.orders = reaction_.reactants;
    const std::optional<Node> orders = node_.find("orders");
    if (!orders || orders->fields().empty()) return;
    if (reaction_.reversible) {
      orders->fail("only an irreversible reaction can have explicit orders");
    }
    for (const auto& [name, value] : orders->fields()) {
      const int k = index_of(name, value);
      if (reaction_.reactants.count(k) == 0 && !node_.flag("nonreactant-orders")) {
        value.fail("{} is not a reactant: its order needs 'nonreactant-orders: true'", name);
      }
      // The reactant is spelt in a different case under `orders` than in the equation. Cantera
      // would count it twice when it derives the unit of the rate, so the file is refused.
      if (reaction_.reactants.count(k) > 0 && equation_.reactants.count(name) == 0) {
        value.fail("write {} in the orders as the equation does, in the same case", name);
      }
      if (value.number() < 0 && !node_.flag("negative-orders")) {
        value.fail("a negative order needs 'negative-orders: true'");
      }
      reaction_.orders[k] = value.number();
    }
  }

  Arrhenius read_arrhenius(const Node& node, double order) const {
    const std::vector<Node> parts =
        node.is_list() ? node.items(3) : std::vector<Node>{node["A"], node["b"], node["Ea"]};
    if (node.is_map()) node.allow_only({"A", "b", "Ea", "P", "units"}, "a rate constant");
    const Units units = node.is_map() ? units_.within(node) : units_;
    const Arrhenius rate{units.rate_coefficient(parts[0], order), parts[1].number(),
                         units.activation_temperature(parts[2])};
    if (rate.a < 0 && reaction_.law != RateLaw::plog && !node_.flag("negative-A")) {
      node.fail("a negative A needs 'negative-A: true'");
    }
    return rate;
  }

  void read_rate() {
    const double order = total(reaction_.orders);
    switch (reaction_.law) {
      case RateLaw::elementary:
        reaction_.rate = read_arrhenius(node_["rate-constant"], order);
        break;
      case RateLaw::three_body:
        reaction_.rate = read_arrhenius(node_["rate-constant"], order + 1);
        break;
      case RateLaw::falloff: read_limits(order); break;
      case RateLaw::chemically_activated: read_limits(order - 1); break;
      case RateLaw::plog: read_plog(order + (collider_ ? 1 : 0)); break;
      case RateLaw::chebyshev: read_chebyshev(order + (collider_ ? 1 : 0)); break;
    }
  }

  void read_limits(double high_pressure_order) {
    reaction_.rate = read_arrhenius(node_["high-P-rate-constant"], high_pressure_order);
    reaction_.low_pressure = read_arrhenius(node_["low-P-rate-constant"], high_pressure_order + 1);
    if (reaction_.rate.a * reaction_.low_pressure.a < 0) {
      node_.fail("the two limits differ in sign");
    }

    const std::optional<Node> troe = node_.find("Troe");
    const std::optional<Node> sri = node_.find("SRI");
    if (troe && sri) node_.fail("a reaction cannot have both Troe and SRI parameters");
    const char* given = troe ? "Troe" : sri ? "SRI" : "Lindemann";
    for (const char* form : {"Lindemann", "Troe", "SRI"}) {
      if (sungpu::equal_ignoring_case(type_, form) && !sungpu::equal_ignoring_case(type_, given)) {
        node_.fail("the type is {}, but the parameters are those of {}", type_, given);
      }
    }
    const auto optional = [](const Node& owner, const char* key, double otherwise) {
      return owner.find(key) ? owner[key].number() : otherwise;
    };
    if (troe) {
      const Node& p = *troe;
      p.allow_only({"A", "T3", "T1", "T2"}, "Troe parameters");
      reaction_.broadening = Broadening::troe;
      reaction_.broadening_parameters = {p["A"].number(), Units::temperature(p["T3"]),
                                         Units::temperature(p["T1"]),
                                         p.find("T2") ? Units::temperature(p["T2"]) : 0};
    } else if (sri) {
      const Node& p = *sri;
      p.allow_only({"A", "B", "C", "D", "E"}, "SRI parameters");
      reaction_.broadening = Broadening::sri;
      reaction_.broadening_parameters = {p["A"].number(), Units::temperature(p["B"]),
                                         Units::temperature(p["C"]), optional(p, "D", 1),
                                         optional(p, "E", 0)};
      // The SRI formula raises A exp(-B / T) + exp(-T / C) to a fractional power, so that sum must
      // not be negative. A negative parameter A can make it so.
      const auto [a, b, c, d, e] = reaction_.broadening_parameters;
      for (const double t : kTypicalTemperatures) {
        if (d < 0 || a * std::exp(-b / t) + std::exp(-t / c) < 0) {
          p.fail("the SRI parameters give no positive rate at {:g} K", t);
        }
      }
    }
  }

  void read_plog(double order) {
    const Node list = node_["rate-constants"];
    std::vector<PlogTerm>& terms = reaction_.plog;
    for (const Node& term : list.items()) {
      terms.push_back({units_.within(term).pressure(term["P"]), read_arrhenius(term, order)});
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
  }

  void read_chebyshev(double order) {
    ChebyshevFit& fit = reaction_.chebyshev;
    const std::vector<Node> temperatures = node_["temperature-range"].items(2);
    const std::vector<Node> pressures = node_["pressure-range"].items(2);
    fit.temperatures = {Units::temperature(temperatures[0]), Units::temperature(temperatures[1])};
    fit.pressures = {units_.pressure(pressures[0]), units_.pressure(pressures[1])};
    if (fit.temperatures[0] <= 0 || fit.temperatures[0] >= fit.temperatures[1] ||
        fit.pressures[0] >= fit.pressures[1]) {
      node_.fail("the temperature and pressure ranges must be positive and rising");
    }

    const std::vector<Node> rows = node_["data"].items();
    if (rows.empty() || rows[0].items().empty()) node_["data"].fail("there are no coefficients");
    for (const Node& row : rows) {
      fit.coefficients.emplace_back();
      for (const Node& value : row.items(rows[0].items().size())) {
        fit.coefficients.back().push_back(value.number());
      }
    }
    fit.coefficients[0][0] += std::log10(units_.rate_coefficient_unit(order));
  }

  const Node& node_;
  Units units_;
  const ReactionContext& context_;
  Equation equation_;
  std::string type_;
  std::optional<std::string> collider_;
  Reaction reaction_;
};

}  // namespace

Reaction ListedReaction::finished() const {
  Reaction result = reaction;
  if (named_collider && (result.law == RateLaw::plog || result.law == RateLaw::chebyshev)) {
    for (Amounts* amounts : {&result.reactants, &result.products, &result.orders}) {
      (*amounts)[*named_collider] += 1;
    }
  }
  return result;
}

std::optional<ListedReaction> read_reaction(const Node& node, const Units& units,
                                            const ReactionContext& context) {
  return ReactionReader(node, units, context).read();
}

}  // namespace kinetics
