#include "chemistry/reader/duplicates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace sungpu::kinetics {
namespace {

// The most reactions that may differ only in their third bodies. All pairs of such reactions are
// compared, so without a limit the time would grow quadratically.
constexpr std::size_t kMostVariants = 200;

// What to do if two reactions are equal, except that one has the generic third body M and the other
// names a species that also counts towards M.
enum class Overlap { add_up, refuse, exclude_from_mixture };

bool allows_unmarked(const Node& phase) {
  const std::optional<Node> field = phase.find("unmarked-duplicates");
  if (field && !field->is("add-up") && !field->is("error")) {
    field->fail("unmarked-duplicates is '{}', but must be add-up or error", field->text());
  }
  return field && field->is("add-up");
}

Overlap read_overlap(const Node& phase) {
  const std::optional<Node> field = phase.find("explicit-third-body-duplicates");
  if (!field || field->is("warn") || field->is("mark-duplicate")) return Overlap::add_up;
  if (field->is("error")) return Overlap::refuse;
  if (field->is("modify-efficiency")) return Overlap::exclude_from_mixture;
  field->fail(
      "explicit-third-body-duplicates is '{}', but must be warn, error, mark-duplicate or "
      "modify-efficiency",
      field->text());
}

// Returns the reactants and products, scaled so that all multiples of an equation give the same
// result.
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

bool collides_with(const ListedReaction& listed, int k) {
  const Reaction& reaction = listed.reaction;
  if (listed.named_collider && *listed.named_collider != k) return false;
  const auto found = reaction.efficiencies.find(k);
  return (found != reaction.efficiencies.end() ? found->second : reaction.default_efficiency) != 0;
}

// Returns whether some species is a third body of both reactions. Species without an explicit
// efficiency in either reaction all have the default efficiencies, so only one of them is tested.
bool share_a_collider(const ListedReaction& a, const ListedReaction& b, int species) {
  const auto shared = [&](int k) { return collides_with(a, k) && collides_with(b, k); };
  for (const ListedReaction* listed : {&a, &b}) {
    if (listed->named_collider) return shared(*listed->named_collider);
    for (const auto& [k, efficiency] : listed->reaction.efficiencies) {
      if (shared(k)) return true;
    }
  }
  int k = 0;
  while (a.reaction.efficiencies.count(k) + b.reaction.efficiencies.count(k) > 0) ++k;
  return k < species && shared(k);
}

// Throws if the later reaction duplicates the earlier one. The caller passes only pairs that have
// the same rate law and the same equation, up to a multiple and the direction.
void check_pair(const ListedReaction& earlier, const ListedReaction& later, Overlap overlap,
                int species) {
  if (!earlier.reaction.reversible && !later.reaction.reversible &&
      proportions(earlier.reaction) != proportions(later.reaction)) {
    return;
  }
  if (later.has_third_body) {
    if (!share_a_collider(earlier, later, species)) return;
    if (earlier.named_collider.has_value() != later.named_collider.has_value()) {
      if (overlap == Overlap::add_up) return;
      // For `modify-efficiency`, Cantera's manual says that the named species no longer counts
      // towards M, but Cantera 3.2 computes rates in which it still counts. Because the two
      // disagree, the option is refused.
      if (overlap == Overlap::exclude_from_mixture) {
        later.node.fail(
            "modify-efficiency is not supported; between this reaction and {}, give the named "
            "collider an efficiency of 0 in the one with M",
            earlier.reaction.source);
      }
    }
  }
  later.node.fail("the reaction '{}' repeats {}; remove one, or give both 'duplicate: true'",
                  later.node["equation"].text(), earlier.reaction.source);
}

// Throws if a reaction has `duplicate: true` but no partner. A partner is any other reaction with
// that mark and the same species, whatever its rate law.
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
      listed.node.fail(
          "the reaction '{}' has 'duplicate: true', but no other like it has; add its partner, or "
          "remove the mark",
          listed.node["equation"].text());
    }
  }
}

}  // namespace

void check_duplicates(const std::vector<ListedReaction>& reactions, const Node& phase,
                      int species) {
  if (allows_unmarked(phase)) return;
  const Overlap overlap = read_overlap(phase);
  // A group of reactions with the same equation and rate law. Those with `duplicate: true` have a
  // list of their own, because two such reactions need not be compared.
  struct Alike {
    std::vector<const ListedReaction*> marked, unmarked;
  };
  std::map<std::tuple<RateLaw, Broadening, bool, bool, Amounts, Amounts>, Alike> groups;
  for (const ListedReaction& listed : reactions) {
    const auto [reactants, products] = proportions(listed.reaction);
    Alike& alike = groups[{listed.reaction.law, listed.reaction.broadening,
                           listed.reaction.bond_energy.has_value(), listed.has_third_body,
                           std::min(reactants, products), std::max(reactants, products)}];
    for (const auto* other : alike.unmarked) check_pair(*other, listed, overlap, species);
    if (!listed.marked_duplicate) {
      for (const auto* other : alike.marked) check_pair(*other, listed, overlap, species);
    }
    (listed.marked_duplicate ? alike.marked : alike.unmarked).push_back(&listed);
    if (alike.unmarked.size() > kMostVariants) {
      listed.node.fail("the reaction exceeds the limit of {} variants with different third bodies",
                       kMostVariants);
    }
  }
  require_partners(reactions);
}

}  // namespace sungpu::kinetics
