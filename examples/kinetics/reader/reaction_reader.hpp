// One entry of a reactions section.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kinetics/mechanism.hpp"
#include "kinetics/reader/node.hpp"
#include "kinetics/reader/units.hpp"

namespace kinetics {

// What a phase tells the readers of its reactions.
struct ReactionContext {
  const std::vector<Species>& species;
  const std::map<std::string, int>& index;
  bool skip_undeclared_species;
  bool skip_undeclared_third_bodies;
};

// Nothing, if the context says to skip it.
std::optional<Reaction> read_reaction(const Node& node, const Units& units,
                                      const ReactionContext& context);

}  // namespace kinetics
