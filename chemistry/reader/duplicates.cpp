#include "chemistry/reader/duplicates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace kinetics {
namespace {

// What becomes of a reaction with M and the same one with a named collider that M includes.
enum class Overlap { add_up, refuse, exclude_from_mixture };

Overlap read_overlap(const Node& phase) {
  const std::optional<Node> field = phase.find("explicit-third-body-duplicates");
  if (!field || field->is("warn") || field->is("mark-duplicate")) return Overlap::add_up;
  if (field->is("error")) return Overlap::refuse;
  if (field->is("modify-efficiency")) return Overlap::exclude_from_mixture;
  field->fail("explicit-third-body-duplicates is '", field->text(),
              "', but must be warn, error, mark-duplicate or modify-efficiency");
}

// Reactants and products, in proportions that are the same for all multiples of an equation.
std::pair<Amounts, Amounts> proportions(const Reaction& reaction) {
  std::pair sides(reaction.reactants, reaction.products);
  double largest = 0;
  for (const Amounts* side : {&sides.first, &sides.second}) {
    for (const auto& [k, amount] : *side) largest = std::max(largest, amount);
  }
  for (Amounts* side : {&sides.first, &sides.second}) {
    for (auto& [k, amount] : *side) amount = std::round(1e8 * amount / largest);
  }
  return sides;
}

bool has_third_body(const ListedReaction& listed) {
  const RateLaw law = listed.reaction.law;
  return listed.named_collider || law == RateLaw::three_body || law == RateLaw::falloff ||
         law == RateLaw::chemically_activated;
}

bool collides_with(const ListedReaction& listed, int k) {
  const Reaction& reaction = listed.reaction;
  if (listed.named_collider && *listed.named_collider != k) return false;
  const auto found = reaction.efficiencies.find(k);
  return (found != reaction.efficiencies.end() ? found->second : reaction.default_efficiency) != 0;
}

// The two have the same rate law, and the same proportions in one direction or the other.
void check_pair(const ListedReaction& earlier, const ListedReaction& later, Overlap overlap,
                int species) {
  if (!earlier.reaction.reversible && !later.reaction.reversible &&
      proportions(earlier.reaction) != proportions(later.reaction)) {
    return;
  }
  if (has_third_body(later)) {
    int shared = 0;
    while (shared < species && !(collides_with(earlier, shared) && collides_with(later, shared))) {
      ++shared;
    }
    if (shared == species) return;
    if (earlier.named_collider.has_value() != later.named_collider.has_value()) {
      if (overlap == Overlap::add_up) return;
      // Cantera's manual takes the collider out of M, but the rates of its release 3.2 keep it in.
      if (overlap == Overlap::exclude_from_mixture) {
        later.node.fail("modify-efficiency is not supported; between this reaction and ",
                        earlier.reaction.source,
                        ", give the named collider an efficiency of 0 in the one with M");
      }
    }
  }
  later.node.fail("the reaction '", later.node["equation"].text(), "' repeats ",
                  earlier.reaction.source, "; remove one, or give both 'duplicate: true'");
}

// Any other marked reaction among the same species counts as a partner, whatever its rate law.
void require_partners(const std::vector<ListedReaction>& reactions) {
  const auto participants = [](const Reaction& reaction) {
    std::multiset<int> species;
    for (const auto& [k, amount] : reaction.reactants) species.insert(k);
    for (const auto& [k, amount] : reaction.products) species.insert(k);
    return species;
  };
  std::map<std::multiset<int>, int> marks;
  for (const ListedReaction& listed : reactions) {
    if (listed.marked_duplicate) ++marks[participants(listed.reaction)];
  }
  for (const ListedReaction& listed : reactions) {
    if (listed.marked_duplicate && marks[participants(listed.reaction)] == 1) {
      listed.node.fail("the reaction '", listed.node["equation"].text(),
                       "' has 'duplicate: true', but no other like it has; add its partner, or "
                       "remove the mark");
    }
  }
}

}  // namespace

void check_duplicates(const std::vector<ListedReaction>& reactions, const Node& phase,
                      int species) {
  const Overlap overlap = read_overlap(phase);
  // Marked reactions are kept apart, since they need no comparing with each other.
  struct Alike {
    std::vector<const ListedReaction*> marked, unmarked;
  };
  std::map<std::tuple<RateLaw, Broadening, bool, Amounts, Amounts>, Alike> groups;
  for (const ListedReaction& listed : reactions) {
    const auto [reactants, products] = proportions(listed.reaction);
    Alike& alike = groups[{listed.reaction.law, listed.reaction.broadening, has_third_body(listed),
                           std::min(reactants, products), std::max(reactants, products)}];
    for (const auto* other : alike.unmarked) check_pair(*other, listed, overlap, species);
    if (!listed.marked_duplicate) {
      for (const auto* other : alike.marked) check_pair(*other, listed, overlap, species);
    }
    (listed.marked_duplicate ? alike.marked : alike.unmarked).push_back(&listed);
  }
  require_partners(reactions);
}

}  // namespace kinetics
