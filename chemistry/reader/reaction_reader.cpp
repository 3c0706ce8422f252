#include "chemistry/reader/reaction_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "chemistry/reader/burke_reader.hpp"
#include "chemistry/reader/equation.hpp"
#include "chemistry/reader/known_fields.hpp"
#include "chemistry/reader/rate_reader.hpp"
#include "chemistry/reader/reaction_type.hpp"

namespace sungpu::kinetics {
namespace {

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
    read_parameters();
    reaction_.equation = node_["equation"].text();
    const std::optional<Node> id = node_.find("id");
    if (id && id->is_text()) reaction_.label = id->text();
    reaction_.source = fmt::format("'{}' ({})", reaction_.equation, node_.file_and_line());
    return ListedReaction{reaction_, node_, node_.flag("duplicate"), collider_.has_value(),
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
    if (equal_ignoring_case(node_.text("type", ""), "elementary") ||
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
    type_ = read_reaction_type(node_, equation_.falloff_collider ? "falloff" : "elementary");
    reaction_.law = type_.law;
    if (reaction_.law == RateLaw::elementary) {
      collider_ = equation_.has_third_body ? "M" : explicit_collider(type_.three_body);
      if (collider_) reaction_.law = RateLaw::three_body;
    } else if (equation_.has_third_body) {
      node_.fail("'+ M' is not supported in a reaction of type {}", type_.name);
    } else if (has_two_limits() || equation_.falloff_collider) {
      // Cantera drops the (+M) of a Chebyshev reaction, even when it looks for duplicates.
      if (reaction_.law != RateLaw::chebyshev) collider_ = equation_.falloff_collider;
    } else {
      collider_ = type_.three_body ? explicit_collider(true) : implied_collider();
    }
    // Burke's reactions, and Chebyshev's in older files, may have (+M). It does not affect the
    // rate.
    const bool decorative =
        (reaction_.law == RateLaw::chebyshev || reaction_.law == RateLaw::linear_burke) &&
        equation_.falloff_collider == "M";
    if (has_two_limits() != equation_.falloff_collider.has_value() && !decorative) {
      node_.fail("a reaction of type {} {} a third body such as (+{})", type_.name,
                 has_two_limits() ? "needs" : "cannot have",
                 equation_.falloff_collider.value_or("M"));
    }
  }

  // The fields `note` and `id` do not affect the chemistry, so they are as free as the user's own.
  void check_fields() const {
    FieldNames used = rate_fields(reaction_.law);
    used.insert(used.end(), {"equation", "type", "duplicate", "units", "orders", "negative-A",
                             "negative-orders", "nonreactant-orders"});
    if (has_efficiencies()) used.insert(used.end(), {"efficiencies", "default-efficiency"});
    check_known_fields(node_, used, fields_of_all_rates(), "a reaction of type " + type_.name);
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

  void read_parameters() {
    const bool multiplied = collider_ && !equation_.falloff_collider;
    const RateEntry entry{node_,
                          units_,
                          type_.name,
                          reaction_.law,
                          total(reaction_.orders) + (multiplied ? 1 : 0),
                          node_.flag("negative-A")};
    static_cast<Rate&>(reaction_) = read_rate(entry);
    if (reaction_.law == RateLaw::linear_burke)
      read_burke_colliders(entry, context_.index, reaction_);
  }

  const Node& node_;
  Units units_;
  const ReactionContext& context_;
  Equation equation_;
  ReactionType type_;
  std::optional<std::string> collider_;
  Reaction reaction_;
};

}  // namespace

Reaction ListedReaction::finished() const {
  Reaction result = reaction;
  if (named_collider && (result.law == RateLaw::plog || result.law == RateLaw::chebyshev ||
                         result.law == RateLaw::linear_burke)) {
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

}  // namespace sungpu::kinetics
