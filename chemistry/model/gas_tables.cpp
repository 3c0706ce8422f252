// Builds the tables of a gas.
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "chemistry/model/stoichiometry.hpp"
#include "chemistry/model/thermo.hpp"

namespace sungpu::kinetics {
namespace {

double amount_of(const Amounts& amounts, int k) {
  const auto found = amounts.find(k);
  return found == amounts.end() ? 0 : found->second;
}

// Returns the concentration factors for one direction of a reaction, which turns `consumed` into
// `produced`. A whole order of up to 4 becomes repeated linear factors, which are cheaper than pow.
// A species of which this direction produces more than it consumes never gets a linear factor,
// because a negative concentration of that species would grow without bound.
std::vector<Factor> factors_of(const Amounts& orders, const Amounts& consumed,
                               const Amounts& produced) {
  std::vector<Factor> factors;
  for (const auto& [k, order] : orders) {
    const double gain = amount_of(produced, k) - amount_of(consumed, k);
    if (order < 1 && gain < 0) {
      factors.push_back({order, k, Factor::Form::depleting});
    } else if (order == 0 || (order == std::floor(order) && order > 0 && order <= 4 && gain <= 0)) {
      factors.insert(factors.end(), static_cast<std::size_t>(order), {1, k, Factor::Form::linear});
    } else {
      factors.push_back({order, k, Factor::Form::power});
    }
  }
  return factors;
}

Amounts net_change_of(const Reaction& reaction) {
  Amounts net = reaction.products;
  for (const auto& [k, coefficient] : reaction.reactants) net[k] -= coefficient;
  return net;
}

// A reaction, and what decides its place in the tables.
struct SortedReaction {
  SortedReaction(const Mechanism& mechanism, int index)
      : listed(index),
        reaction(&mechanism.reactions[index]),
        forward(factors_of(reaction->orders, reaction->reactants, reaction->products)),
        reverse(factors_of(reaction->reversible ? reaction->products : Amounts(),
                           reaction->products, reaction->reactants)),
        plain(reaction->law == RateLaw::elementary && !reaction->bond_energy &&
              has_sides(ShortSide::kMolecules) && !forward.empty() &&
              reverse.empty() != reaction->reversible &&
              mechanism.species.size() <= std::numeric_limits<std::uint16_t>::max()) {}

  // Returns whether each side's rate is a product of at most this many concentrations.
  bool has_sides(std::size_t molecules) const {
    const auto fits = [&](const std::vector<Factor>& factors) {
      return factors.size() <= molecules &&
             std::all_of(factors.begin(), factors.end(),
                         [](const Factor& factor) { return factor.form == Factor::Form::linear; });
    };
    return reaction->orders == reaction->reactants && fits(forward) && fits(reverse);
  }

  // Reactions of one kind are put together, so that neighbours take the same branches.
  auto kind() const {
    const Reaction& r = *reaction;
    return std::tuple(plain, r.law, r.broadening, !r.reversible, is_constant(r.rate));
  }

  int listed;
  const Reaction* reaction;
  std::vector<Factor> forward, reverse;
  bool plain;
};

template <class Index, int Molecules>
void fill_side(Side<Index, Molecules>& side, const std::vector<Factor>& factors, int nothing) {
  for (int k = 0; k < Molecules; ++k) {
    side.species[k] = static_cast<Index>(k < count_of(factors) ? factors[k].species : nothing);
  }
}

// Returns the low-pressure limit divided by the high-pressure limit. Authors of mechanisms switch a
// reaction off by giving it a high-pressure limit of zero. For such a reaction the function returns
// 1e200 instead of infinity, so that the rate comes out as zero and not as NaN.
Arrhenius ratio_of_limits(const Rate& rate) {
  const Arrhenius& low = rate.low_pressure;
  const Arrhenius& high = rate.rate;
  if (high.a == 0) return {1e200, 0, 0};
  return {low.a / high.a, low.b - high.b, low.activation - high.activation};
}

void append_arrhenius(std::vector<double>& out, const Arrhenius& rate) {
  out.insert(out.end(), {rate.a, rate.b, rate.activation});
}

// The layouts of the parameters are described in rate_laws.hpp.
void append_plog(std::vector<double>& out, const std::vector<PlogTerm>& terms) {
  for (auto first = terms.begin(); first != terms.end();) {
    const auto end = std::find_if(
        first, terms.end(), [&](const PlogTerm& term) { return term.pressure != first->pressure; });
    out.insert(out.end(), {std::log(first->pressure), static_cast<double>(end - first)});
    if (end - first == 1) {
      out.insert(out.end(), {log_of_rate(first->rate.a), first->rate.b, first->rate.activation});
      ++first;
    }
    for (; first != end; ++first) append_arrhenius(out, first->rate);
  }
  out.push_back(HUGE_VAL);
}

RateEntry add_rate(Model& model, const Rate& rate, const std::string& source) {
  std::vector<double>& out = model.parameters;
  RateEntry entry{};
  entry.rate = rate.law == RateLaw::chemically_activated ? rate.low_pressure : rate.rate;
  entry.law = rate.law;
  entry.broadening = rate.broadening;
  entry.parameters = count_of(out);
  if (rate.bond_energy) {
    entry.blowers_masel = true;
    out.insert(out.end(), {std::exchange(entry.rate.activation, 0), *rate.bond_energy});
  } else if (rate.law == RateLaw::falloff || rate.law == RateLaw::chemically_activated) {
    append_arrhenius(out, ratio_of_limits(rate));
    auto broadening = rate.broadening_parameters;
    const auto to_decay_rate = [](double& scale) {
      scale = std::fabs(scale) < 1e-300 ? HUGE_VAL : 1 / scale;
    };
    if (rate.broadening == Broadening::troe) to_decay_rate(broadening[1]);
    if (rate.broadening != Broadening::tsang) to_decay_rate(broadening[2]);
    out.insert(out.end(), broadening.begin(), broadening.end());
  } else if (rate.law == RateLaw::plog) {
    append_plog(out, rate.plog);
    if (std::any_of(rate.plog.begin(), rate.plog.end(),
                    [](const PlogTerm& term) { return term.rate.a < 0; })) {
      model.signed_plogs.push_back({source, entry.parameters});
    }
  } else if (rate.law == RateLaw::chebyshev) {
    const ChebyshevFit& fit = rate.chebyshev;
    out.insert(out.end(), {1 / fit.temperatures[0], 1 / fit.temperatures[1],
                           std::log(fit.pressures[0]), std::log(fit.pressures[1])});
    out.push_back(count_of(fit.coefficients));
    out.push_back(count_of(fit.coefficients[0]));
    for (const auto& row : fit.coefficients) out.insert(out.end(), row.begin(), row.end());
  }
  return entry;
}

// Adds the colliders of a reaction with Burke's rule, the reference collider last, and their rates.
void add_burke_colliders(Model& model, int r, const Reaction& reaction) {
  const int first_rate = count_of(model.general);
  for (const Rate& rate : reaction.burke_rates) {
    model.general.push_back(add_rate(model, rate, reaction.source));
  }
  model.general[r].parameters = count_of(model.parameters);
  model.parameters.push_back(count_of(model.burke_colliders));
  for (BurkeCollider collider : reaction.burke_colliders) {
    collider.rate += first_rate;
    model.burke_colliders.push_back(collider);
  }
  model.parameters.push_back(count_of(model.burke_colliders));
  model.burke_colliders.push_back({model.size.nothing(), {1, 0, 0}, first_rate});
}

// Each direction of a plain reaction gets two Factors, so that its slopes have fixed places.
void add_factors(Model& model, std::vector<Factor> factors, bool padded) {
  if (padded)
    factors.resize(ShortSide::kMolecules, {1, model.size.nothing(), Factor::Form::linear});
  for (const Factor& factor : factors) {
    model.factors.push_back(factor);
    if (factor.form == Factor::Form::depleting) model.has_depleting_factors = true;
  }
  model.factor_start.push_back(count_of(model.factors));
}

void add_reaction(Model& model, const SortedReaction& sorted) {
  const Reaction& reaction = *sorted.reaction;
  Sizes& size = model.size;
  const auto with_sides = [&](auto entry) {
    fill_side(entry.reactants, sorted.forward, size.nothing());
    fill_side(entry.products, sorted.reverse, size.nothing());
    return entry;
  };
  model.sorted_reaction[sorted.listed] = size.reactions++;
  add_factors(model, sorted.forward, sorted.plain);
  add_factors(model, sorted.reverse, sorted.plain && reaction.reversible);
  if (!sorted.plain || reaction.reversible) size.reversible_reactions = size.reactions;
  if (sorted.plain) return model.plain.push_back(with_sides(PlainEntry{reaction.rate, {}, {}}));

  size.general_reactions = size.reactions;
  RateEntry entry = add_rate(model, reaction, reaction.source);
  entry.reversible = reaction.reversible;
  entry.has_sides = sorted.has_sides(LongSide::kMolecules);
  model.general.push_back(with_sides(entry));
  if (reaction.law == RateLaw::elementary) return;

  size.collider_reactions = size.reactions;
  Amounts extra = reaction.efficiencies;
  for (auto& efficiency : extra) efficiency.second -= reaction.default_efficiency;
  model.default_efficiency.push_back(reaction.default_efficiency);
  append(model.extra_efficiency, terms_of(extra));
}

// Returns which slopes of reaction r belong in which columns of the Jacobian, besides those of its
// Factors.
std::vector<Dependence> dependences_of(const Model& model, int r, const Reaction& reaction,
                                       JacobianKind jacobian) {
  const Sizes& size = model.size;
  std::vector<Dependence> all{{size.temperature(), {1, size.temperature_slope(r)}}};
  if (size.expands()) all.push_back({size.volume(), {1, size.volume_slope(r)}});
  if (r >= size.collider_reactions || jacobian == JacobianKind::approximate) return all;

  all.push_back({Dependence::kEverySpecies, {reaction.default_efficiency, size.collider_slope(r)}});
  for (const auto& [k, efficiency] : reaction.efficiencies) {
    all.push_back({k, {efficiency - reaction.default_efficiency, size.collider_slope(r)}});
  }
  for (int k = 0; k < count_of(reaction.burke_colliders); ++k) {
    const auto first = static_cast<int>(model.parameters[model.general[r].parameters]);
    all.push_back({reaction.burke_colliders[k].species, {1, size.burke_slope(first + k)}});
  }
  return all;
}

// Returns whether the factors exp(-potential) of the species, and each product of them that a rate
// forms, stay far inside the range of a double at this temperature. A forward coefficient may still
// underflow, but its reverse one is then below 1e-50.
bool is_moderate(const Model& model, const std::vector<SortedReaction>& reactions, double kelvin) {
  constexpr double kLargestExponent = 500;
  const Temperature<double> temperature(kelvin);
  std::vector<double> potential(model.size.species);
  for (int k = 0; k < model.size.species; ++k) {
    potential[k] = Thermo(thermo_fit(model, k, kelvin), temperature).potential;
    if (!(std::abs(potential[k]) < kLargestExponent)) return false;
  }
  return std::all_of(reactions.begin(), reactions.end(), [&](const SortedReaction& sorted) {
    if (!sorted.reaction->reversible || !sorted.has_sides(LongSide::kMolecules)) return true;
    double rising = 0, falling = 0;
    const auto include = [&](double exponent) { (exponent > 0 ? rising : falling) += exponent; };
    for (const Factor& factor : sorted.forward) include(-potential[factor.species]);
    for (const Factor& factor : sorted.reverse) include(potential[factor.species]);
    return rising + falling < kLargestExponent &&
           std::max(rising, -falling) < 1.3 * kLargestExponent;
  });
}

// The potentials change by a few per cent from one step of the search to the next, which is well
// within the margin between is_moderate()'s limits and those of a double.
void find_moderate_range(Model& model, const std::vector<SortedReaction>& reactions) {
  constexpr double kStart = 1500, kStep = 1.02, kColdest = 50, kHottest = 10'000;
  const auto last_moderate = [&](double step) {
    double kelvin = kStart;
    while (kelvin > kColdest && kelvin < kHottest && is_moderate(model, reactions, kelvin * step)) {
      kelvin *= step;
    }
    return kelvin;
  };
  const bool exists = is_moderate(model, reactions, kStart);
  model.size.coldest_moderate = exists ? last_moderate(1 / kStep) : kHottest;
  model.size.hottest_moderate = exists ? last_moderate(kStep) : kColdest;
}

// An element may be left out, because a reaction with rounded coefficients need not conserve it.
void add_conserved_atoms(Model& model, const Mechanism& mechanism) {
  std::map<std::string, std::vector<double>> by_element;
  for (std::size_t k = 0; k < mechanism.species.size(); ++k) {
    for (const auto& [element, count] : mechanism.species[k].elements) {
      by_element.try_emplace(element, mechanism.species.size()).first->second[k] = count;
    }
  }
  for (const auto& element : by_element) {
    const std::vector<double>& atoms = element.second;
    const auto balances = [&](const Reaction& reaction) {
      double change = 0;
      for (const auto& [k, count] : reaction.products) change += count * atoms[k];
      for (const auto& [k, count] : reaction.reactants) change -= count * atoms[k];
      return std::abs(change) < 1e-12;
    };
    if (std::all_of(mechanism.reactions.begin(), mechanism.reactions.end(), balances)) {
      model.atoms.insert(model.atoms.end(), atoms.begin(), atoms.end());
      ++model.size.elements;
    }
  }
}

}  // namespace

Model build_model(const Mechanism& mechanism, JacobianKind jacobian, ReactorKind kind) {
  Model model{};
  Sizes& size = model.size;
  size.kind = kind;
  size.species = count_of(mechanism.species);
  size.listed_reactions = count_of(mechanism.reactions);
  model.thermo_start.push_back(0);
  for (const Species& species : mechanism.species) {
    model.species_names.push_back(species.name);
    model.molar_mass.push_back(species.molar_mass);
    model.thermo.insert(model.thermo.end(), species.thermo.begin(), species.thermo.end());
    model.thermo_start.push_back(count_of(model.thermo));
  }

  std::vector<SortedReaction> reactions;
  for (int r = 0; r < size.listed_reactions; ++r) {
    if (!mechanism.reactions[r].switched_off) reactions.emplace_back(mechanism, r);
  }
  std::stable_sort(reactions.begin(), reactions.end(),
                   [](const auto& a, const auto& b) { return a.kind() < b.kind(); });
  model.sorted_reaction.assign(size.listed_reactions, -1);
  model.factor_start.push_back(0);
  for (const SortedReaction& sorted : reactions) add_reaction(model, sorted);
  for (int r = 0; r < size.collider_reactions; ++r) {
    const Reaction& reaction = *reactions[r].reaction;
    if (reaction.law == RateLaw::linear_burke) add_burke_colliders(model, r, reaction);
  }
  size.factors = count_of(model.factors);
  size.burke_colliders = count_of(model.burke_colliders);

  std::vector<ReactionTerms> terms;
  for (int r = 0; r < size.reactions; ++r) {
    const Reaction& reaction = *reactions[r].reaction;
    terms.push_back(
        {terms_of(net_change_of(reaction)), dependences_of(model, r, reaction, jacobian)});
  }
  add_stoichiometry(model, std::move(terms));
  find_moderate_range(model, reactions);
  add_conserved_atoms(model, mechanism);
  return model;
}

}  // namespace sungpu::kinetics
