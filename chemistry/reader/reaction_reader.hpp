// Reads one entry of a reactions section.
#pragma once

#include <optional>
#include <vector>

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/node.hpp"
#include "chemistry/reader/species_index.hpp"
#include "chemistry/reader/units.hpp"

namespace sungpu::kinetics {

// The species and settings of a phase that are needed to read its reactions.
struct ReactionContext {
  const std::vector<Species>& species;
  const SpeciesIndex& index;
  bool skip_undeclared_species;
  bool skip_undeclared_third_bodies;
};

// A reaction, together with the details of its YAML entry that check_duplicates() needs.
struct ListedReaction {
  // Returns the reaction in the form that Mechanism stores. A species that acts as the third body
  // was removed from both sides of the reaction during reading. The PLOG, Chebyshev and Burke
  // laws have no such third body, so for them this function adds the species back.
  Reaction finished() const;

  Reaction reaction;
  Node node;
  bool marked_duplicate;
  bool has_third_body;                // M or a named species
  std::optional<int> named_collider;  // the species that stands in place of M
};

// Returns nothing if the reaction has undeclared species and the context says to skip it.
std::optional<ListedReaction> read_reaction(const Node& node, const Units& units,
                                            const ReactionContext& context);

}  // namespace sungpu::kinetics
