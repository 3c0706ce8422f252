#include "chemistry/reader/burke_reader.hpp"

#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace sungpu::kinetics {
namespace {

RateLaw law_of_collider(const Node& collider) {
  const Node type = collider["type"];
  if (type.is("pressure-dependent-Arrhenius")) return RateLaw::plog;
  if (type.is("Chebyshev")) return RateLaw::chebyshev;
  if (!type.is("falloff") || !collider.find("Troe")) {
    type.fail(
        "a collider's rate must be pressure-dependent-Arrhenius, Chebyshev, or falloff with Troe "
        "parameters");
  }
  return RateLaw::falloff;
}

// Returns the rate in a bath of this collider alone, if the file gives one.
std::optional<Rate> read_own_rate(const Node& collider, const RateEntry& reaction) {
  FieldNames used{"name", "type", "efficiency", "eig0", "units", "negative-A"};
  if (!collider.find("type")) {
    check_known_fields(collider, used, fields_of_all_rates(), "a collider without a type");
    return std::nullopt;
  }
  const RateLaw law = law_of_collider(collider);
  const std::string type = collider["type"].text();
  for (const std::string_view field : rate_fields(law)) used.push_back(field);
  check_known_fields(collider, used, fields_of_all_rates(), "a collider of type " + type);
  return read_rate({collider, reaction.units.within(collider), type, law, reaction.order,
                    reaction.allows_negative_a || collider.flag("negative-A")});
}

// Reads an `efficiency` or an `eig0`. Only ratios of these are used, so A needs no unit.
Arrhenius read_collider_strength(const Node& node, const Units& units) {
  if (node["A"].number() < 0) node.fail("a collider's A cannot be negative");
  return {node["A"].number(), node["b"].number(), units.activation_temperature(node["Ea"])};
}

// Returns the collider's efficiency relative to the reference collider M. A file gives either that
// efficiency, or for every collider the least negative eigenvalue of the master equation, `eig0`.
Arrhenius read_relative_efficiency(const Node& collider, const Node& reference,
                                   const Units& units) {
  const std::optional<Node> eigenvalue = reference.find("eig0");
  if (const std::optional<Node> other = collider.find(eigenvalue ? "efficiency" : "eig0")) {
    other->fail("either all colliders, M included, have 'eig0', or they have 'efficiency'");
  }
  if (!eigenvalue) return read_collider_strength(collider["efficiency"], units);
  const Arrhenius own = read_collider_strength(collider["eig0"], units);
  const Arrhenius base = read_collider_strength(*eigenvalue, units);
  if (!std::isfinite(own.a / base.a)) eigenvalue->fail("the A of M's eig0 is zero or too small");
  return {own.a / base.a, own.b - base.b, own.activation - base.activation};
}

Rate read_reference_rate(const Node& reference, const RateEntry& reaction) {
  if (reference["name"].text() != "M") reference.fail("the first collider must be M");
  if (const std::optional<Node> field = reference.find("efficiency")) {
    const Arrhenius efficiency = read_collider_strength(*field, reaction.units);
    if (efficiency.a != 1 || efficiency.b != 0 || efficiency.activation != 0) {
      field->fail("the efficiency of M can only be {{A: 1, b: 0, Ea: 0}}");
    }
  }
  if (!reference.find("type")) reference.fail("the collider M needs a 'type' and a rate");
  return *read_own_rate(reference, reaction);
}

}  // namespace

void read_burke_colliders(const RateEntry& entry, const SpeciesIndex& species, Reaction& reaction) {
  const std::vector<Node> colliders = entry.node["colliders"].items();
  if (colliders.empty()) entry.node["colliders"].fail("there are no colliders");
  // Each collider refers to the reference, so the time of reading needs a bound on their number.
  constexpr std::size_t kMostColliders = 1000;
  if (colliders.size() > kMostColliders) {
    entry.node["colliders"].fail("the list exceeds the limit of {} colliders", kMostColliders);
  }
  reaction.burke_rates = {read_reference_rate(colliders[0], entry)};

  std::set<int> listed;
  for (std::size_t c = 1; c < colliders.size(); ++c) {
    const Node& collider = colliders[c];
    std::optional<Rate> own_rate = read_own_rate(collider, entry);
    const Arrhenius efficiency =
        read_relative_efficiency(collider, colliders[0], entry.units.within(collider));
    const std::string name = collider["name"].text();
    const std::optional<int> k = species.find(name, collider);
    if (!k) continue;
    if (!listed.insert(*k).second) collider.fail("the collider {} is listed twice", name);

    // A collider of no efficiency adds nothing to the rate, and its own rate would have to be
    // evaluated at an infinite pressure.
    int rate = 0;
    if (own_rate && efficiency.a > 0) {
      rate = static_cast<int>(reaction.burke_rates.size());
      reaction.burke_rates.push_back(std::move(*own_rate));
    }
    reaction.burke_colliders.push_back({*k, efficiency, rate});
  }
}

}  // namespace sungpu::kinetics
