#include "chemistry/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "core/text/text.hpp"

namespace sungpu::kinetics {

std::optional<int> Network::find_species(std::string_view name) const {
  const auto found = std::find_if(species.begin(), species.end(), [&](const std::string& known) {
    return equal_ignoring_case(known, name);
  });
  if (found == species.end()) return std::nullopt;
  return static_cast<int>(found - species.begin());
}

std::vector<int> Network::order_of(const std::vector<std::string>& names) const {
  const auto refuse = [](const std::string& cause) {
    throw std::invalid_argument(on_one_line("the order of species " + cause));
  };
  const int count = static_cast<int>(species.size());
  std::unordered_map<std::string, int> index;
  for (int k = 0; k < count; ++k) index.emplace(lowercase(species[k]), k);

  std::vector<int> order;
  std::vector<bool> named(count);
  for (const std::string& padded : names) {
    const std::string_view name = trimmed(padded);
    const auto found = index.find(lowercase(name));
    if (found == index.end()) {
      refuse(fmt::format("names '{}', which the mechanism does not declare or no reaction uses",
                         name));
    }
    if (named[found->second]) refuse(fmt::format("names '{}' twice", name));
    named[found->second] = true;
    order.push_back(found->second);
  }

  const bool names_fixed = std::find(named.begin() + variable, named.end(), true) != named.end();
  for (int k = 0; k < count; ++k) {
    if (named[k]) continue;
    if (k < variable) {
      refuse(fmt::format("lacks the {} '{}'", is_counter[k] ? "counter" : "variable species",
                         species[k]));
    }
    if (names_fixed) refuse(fmt::format("has some fixed species, but lacks '{}'", species[k]));
    order.push_back(k);
  }
  for (int k = 0; k < variable; ++k) {
    if (order[k] >= variable) {
      refuse(fmt::format("has the fixed species '{}' before a variable one", species[order[k]]));
    }
  }
  return order;
}

Network Network::reordered(const std::vector<int>& order) const {
  Network result = *this;
  std::vector<int> new_index(order.size());
  for (int k = 0; k < static_cast<int>(order.size()); ++k) {
    new_index[order[k]] = k;
    result.species[k] = species[order[k]];
    if (k < variable) result.is_counter[k] = is_counter[order[k]];
  }
  for (NetworkReaction& reaction : result.reactions) {
    for (int& reactant : reaction.reactants) reactant = new_index[reactant];
    Amounts change;
    for (const auto& [index, amount] : reaction.change) change[new_index[index]] = amount;
    reaction.change = std::move(change);
  }
  return result;
}

}  // namespace sungpu::kinetics
