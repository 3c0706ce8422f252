// Builds the tables of a network.
#include <utility>

#include "chemistry/model/stoichiometry.hpp"

namespace sungpu::kinetics {

Model build_model(const Network& network) {
  Model model{};
  Sizes& size = model.size;
  size.kind = ReactorKind::network;
  size.species = network.variable;
  size.fixed_species = network.fixed();
  size.reactions = size.listed_reactions = count_of(network.reactions);
  model.species_names.assign(network.species.begin(), network.species.begin() + size.species);
  model.is_counter.assign(network.is_counter.begin(), network.is_counter.end());

  std::vector<ReactionTerms> terms;
  model.factor_start.push_back(0);
  model.fixed_start.push_back(0);
  for (const NetworkReaction& reaction : network.reactions) {
    NetworkEntry entry{{{size.nothing(), size.nothing()}}, size.factors, size.factors};
    for (const int k : reaction.reactants) {
      if (k >= network.variable) {
        model.fixed_reactants.push_back(k - network.variable);
        continue;
      }
      if (entry.end - entry.first < 2) entry.reactants.species[entry.end - entry.first] = k;
      model.factors.push_back({1, k, Factor::Form::linear});
      size.factors = ++entry.end;
    }
    model.factor_start.insert(model.factor_start.end(), 2, size.factors);
    model.fixed_start.push_back(count_of(model.fixed_reactants));
    model.sorted_reaction.push_back(count_of(model.network));
    model.network.push_back(entry);
    terms.push_back({terms_of(reaction.change), {}});
  }
  add_stoichiometry(model, std::move(terms));
  return model;
}

}  // namespace sungpu::kinetics
