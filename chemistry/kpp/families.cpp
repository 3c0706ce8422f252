#include "chemistry/kpp/families.hpp"

#include <algorithm>
#include <map>

namespace sungpu::kinetics::kpp {
namespace {

struct Turnover {
  double used = 0;
  double made = 0;
};

using TurnoverByEquation = std::map<std::size_t, Turnover>;

// Returns what each equation uses and makes of each species. As in KPP, a negative yield is
// neither.
std::vector<TurnoverByEquation> turnover_of_species(const std::vector<Equation>& equations,
                                                    int species_count) {
  std::vector<TurnoverByEquation> turnover(species_count);
  for (std::size_t k = 0; k < equations.size(); ++k) {
    for (const auto& [species, amount] : equations[k].left) turnover[species][k].used = amount;
    for (const auto& [species, amount] : equations[k].right) {
      turnover[species][k].made = std::max(amount, 0.0);
    }
  }
  return turnover;
}

// Returns the index of a family's counter. KPP lets a mechanism declare the counter as a species.
int declare_counter(std::string_view name, const Place& place, SpeciesTable& species,
                    const std::vector<TurnoverByEquation>& turnover) {
  const std::optional<int> declared = species.find(name);
  if (declared) {
    if (species[*declared].counter) place.fail("the family '{}' is declared twice", name);
    const TurnoverByEquation& uses = turnover[*declared];
    if (species[*declared].fixed || std::any_of(uses.begin(), uses.end(), [](const auto& use) {
          return use.second.used > 0;
        })) {
      place.fail("the family '{}' has the name of a reactant or of a fixed species", name);
    }
  }
  const int counter = declared ? *declared : species.declare(name, /*fixed=*/false, place);
  species[counter].counter = true;
  return counter;
}

}  // namespace

void add_counters(const std::vector<FamilyStatement>& families, SpeciesTable& species,
                  SumReader& sums, std::vector<Equation>& equations) {
  if (families.empty()) return;
  const std::vector<TurnoverByEquation> turnover = turnover_of_species(equations, species.size());
  for (const FamilyStatement& family : families) {
    const std::string_view text = family.text;
    const std::size_t colon = text.find(':');
    const std::string_view name = trimmed(text.substr(0, colon));
    const std::string kind = lowercase(name.substr(0, 1));
    if (colon == std::string_view::npos || (kind != "p" && kind != "l")) {
      family.place.fail(
          "cannot read the family '{}': it is like 'POx : O3 + 2NO3', with a name that starts with "
          "P for production or L for loss",
          text);
    }
    const int counter = declare_counter(name, family.place, species, turnover);
    const Amounts members = sums.read(text.substr(colon + 1), family);
    if (members.empty()) family.place.fail("the family '{}' has no members", name);

    TurnoverByEquation total;
    for (const auto& [member, weight] : members) {
      if (species[member].counter || weight < 0) {
        family.place.fail(
            "the member '{}' of the family '{}' is a counter or has a negative weight",
            species[member].name, name);
      }
      sums.count_terms(turnover[member].size(), family.place);
      for (const auto& [equation, amounts] : turnover[member]) {
        total[equation].used += weight * amounts.used;
        total[equation].made += weight * amounts.made;
      }
    }

    // KPP counts only the equations that it has read so far. It has no result for a family that
    // comes before all of them, which can only be meant to count all.
    const std::size_t counted =
        family.equations_before > 0 ? family.equations_before : equations.size();
    for (const auto& [equation, amounts] : total) {
      const double yield = (kind == "p" ? 1 : -1) * net_amount(amounts.made, amounts.used);
      if (equation < counted && yield > 0) equations[equation].right[counter] = yield;
    }
  }
}

}  // namespace sungpu::kinetics::kpp
