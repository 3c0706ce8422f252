#include "chemistry/model/model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

namespace kinetics {
namespace {

constexpr int kTermsInPiece = 12;

template <class T>
int count_of(const std::vector<T>& array) {
  return static_cast<int>(array.size());
}

template <class Element>
void append(Lists<Storage, Element>& lists, const std::vector<Element>& elements) {
  const int first = count_of(lists.elements);
  lists.elements.insert(lists.elements.end(), elements.begin(), elements.end());
  lists.range.push_back({first, count_of(lists.elements)});
}

std::vector<Term> joined(const TermLists<Storage>& lists, int first, int end) {
  if (first == end) return {};
  return {lists.elements.begin() + lists.range[first].first,
          lists.elements.begin() + lists.range[end - 1].end};
}

std::vector<Term> list(const TermLists<Storage>& lists, int k) { return joined(lists, k, k + 1); }

template <class Element>
void interleave(Lists<Storage, Element>& lists, int step, int batch) {
  std::vector<Element> elements;
  int group_start = 0;
  for (int k = 0; k < count_of(lists.range); ++k) {
    if (k % step == 0) group_start = count_of(elements);
    const auto [first, end] = lists.range[k];
    const int start = group_start + k % step;
    const int padded = sungpu::ceil_div(end - first, batch) * batch;
    elements.resize(std::max(count_of(elements), group_start + padded * step));
    for (int i = 0; i < end - first; ++i) elements[start + i * step] = lists.elements[first + i];
    lists.range[k] = {start, start + (end - first) * step};
  }
  lists.elements = std::move(elements);
}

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

// Appends the factors to the model as one list, and returns whether all of them are linear.
bool append_factors(Model& model, const std::vector<Factor>& factors) {
  bool linear = true;
  for (const Factor& factor : factors) {
    model.factors.push_back(factor);
    linear = linear && factor.form == Factor::Form::linear;
    if (factor.form == Factor::Form::depleting) model.has_depleting_factors = true;
  }
  model.factor_start.push_back(count_of(model.factors));
  return linear;
}

std::vector<Term> net_change_of(const Reaction& reaction) {
  Amounts net = reaction.products;
  for (const auto& [k, coefficient] : reaction.reactants) net[k] -= coefficient;
  std::vector<Term> terms;
  for (const auto& [k, change] : net) {
    if (change != 0) terms.push_back({change, k});
  }
  return terms;
}

// Returns the low-pressure limit divided by the high-pressure limit. Authors of mechanisms switch a
// reaction off by giving it a high-pressure limit of zero. For such a reaction the function returns
// 1e200 instead of infinity, so that the rate comes out as zero and not as NaN.
Arrhenius ratio_of_limits(const Reaction& reaction) {
  const Arrhenius& low = reaction.low_pressure;
  const Arrhenius& high = reaction.rate;
  if (high.a == 0) return {1e200, 0, 0};
  return {low.a / high.a, low.b - high.b, low.activation - high.activation};
}

// Appends the parameters of the reaction's rate law, in the layout that rate_laws.hpp describes.
void append_parameters(std::vector<double>& out, const Reaction& reaction) {
  const auto add_rate = [&](const Arrhenius& r) {
    out.insert(out.end(), {r.a, r.b, r.activation});
  };
  if (reaction.law == RateLaw::falloff || reaction.law == RateLaw::chemically_activated) {
    add_rate(ratio_of_limits(reaction));
    out.insert(out.end(), reaction.broadening_parameters.begin(),
               reaction.broadening_parameters.end());
  } else if (reaction.law == RateLaw::plog) {
    out.push_back(count_of(reaction.plog));
    for (const PlogTerm& term : reaction.plog) {
      out.push_back(std::log(term.pressure));
      add_rate(term.rate);
    }
  } else if (reaction.law == RateLaw::chebyshev) {
    const ChebyshevFit& fit = reaction.chebyshev;
    out.insert(out.end(), {1 / fit.temperatures[0], 1 / fit.temperatures[1],
                           std::log(fit.pressures[0]), std::log(fit.pressures[1])});
    out.push_back(count_of(fit.coefficients));
    out.push_back(count_of(fit.coefficients[0]));
    for (const auto& row : fit.coefficients) out.insert(out.end(), row.begin(), row.end());
  }
}

std::optional<ReactionSide> side_of(const Amounts& amounts, int nothing) {
  ReactionSide side{{nothing, nothing, nothing}};
  int used = 0;
  for (const auto& [k, amount] : amounts) {
    if (amount != std::floor(amount) || amount < 0 || used + amount > ReactionSide::kMost)
      return {};
    for (int copy = 0; copy < static_cast<int>(amount); ++copy) side.species[used++] = k;
  }
  return side;
}

void add_reaction(Model& model, const Reaction& reaction) {
  const int nothing = model.size.nothing();
  const std::optional<ReactionSide> reactants = side_of(reaction.reactants, nothing);
  const Amounts reverse_orders = reaction.reversible ? reaction.products : Amounts();
  const std::optional<ReactionSide> products = side_of(reverse_orders, nothing);
  const bool linear_forward =
      append_factors(model, factors_of(reaction.orders, reaction.reactants, reaction.products));
  const bool linear_reverse =
      append_factors(model, factors_of(reverse_orders, reaction.products, reaction.reactants));
  const bool has_sides = reactants && products && reaction.orders == reaction.reactants &&
                         linear_forward && linear_reverse;
  const Arrhenius& rate =
      reaction.law == RateLaw::chemically_activated ? reaction.low_pressure : reaction.rate;
  model.reactions.push_back({rate, reaction.law, reaction.broadening, count_of(model.parameters),
                             reaction.reversible, has_sides, reactants.value_or(ReactionSide{}),
                             products.value_or(ReactionSide{})});
  append_parameters(model.parameters, reaction);
  if (std::any_of(reaction.plog.begin(), reaction.plog.end(),
                  [](const PlogTerm& term) { return term.rate.a < 0; })) {
    model.signed_plogs.push_back({reaction.source, model.reactions.back().parameters});
  }
  append(model.net_change, net_change_of(reaction));
  if (reaction.law == RateLaw::elementary) return;

  std::vector<Term> extra;
  for (const auto& [k, efficiency] : reaction.efficiencies) {
    extra.push_back({efficiency - reaction.default_efficiency, k});
  }
  model.default_efficiency.push_back(reaction.default_efficiency);
  append(model.extra_efficiency, extra);
}

void add_production(Model& model) {
  std::vector<std::vector<Term>> by_species(model.size.species);
  for (int r = 0; r < model.size.reactions; ++r) {
    for (const auto& [change, k] : list(model.net_change, r)) by_species[k].push_back({change, r});
  }
  model.piece_start.push_back(0);
  for (const std::vector<Term>& terms : by_species) {
    for (int first = 0; first < count_of(terms); first += kTermsInPiece) {
      const int end = std::min(first + kTermsInPiece, count_of(terms));
      append(model.production, {terms.begin() + first, terms.begin() + end});
      ++model.size.pieces;
    }
    model.piece_start.push_back(model.size.pieces);
  }
}

// Returns row i of the Jacobian, with one list of terms for each column. The terms weight the
// derivatives of the rates of progress (the "slopes" of model.hpp), and their sum is the entry in
// that column.
std::vector<std::vector<Term>> jacobian_row(const Model& model, int i, JacobianKind kind) {
  const Sizes& size = model.size;
  std::vector<std::vector<Term>> row(size.unknowns());
  for (const auto& [change, r] :
       joined(model.production, model.piece_start[i], model.piece_start[i + 1])) {
    for (int f = model.factor_start[Sizes::forward(r)];
         f < model.factor_start[Sizes::forward(r + 1)]; ++f) {
      row[model.factors[f].species].push_back({change, f});
    }
    row.back().push_back({change, size.temperature_slope(r)});
    if (r >= size.collider_reactions || kind == JacobianKind::approximate) continue;

    std::vector<double> efficiency(size.species, model.default_efficiency[r]);
    for (const auto& [extra, j] : list(model.extra_efficiency, r)) efficiency[j] += extra;
    for (int j = 0; j < size.species; ++j) {
      if (efficiency[j] != 0) row[j].push_back({change * efficiency[j], size.collider_slope(r)});
    }
  }
  return row;
}

void add_entry_sums(Model& model, const std::vector<std::vector<Term>>& by_entry) {
  model.entry_of_sum.resize(by_entry.size());
  std::iota(model.entry_of_sum.begin(), model.entry_of_sum.end(), 0);
  std::stable_sort(model.entry_of_sum.begin(), model.entry_of_sum.end(),
                   [&](int a, int b) { return by_entry[a].size() > by_entry[b].size(); });
  for (const int entry : model.entry_of_sum) append(model.entry_sums, by_entry[entry]);
}

void add_jacobian(Model& model, JacobianKind kind) {
  const int n = model.size.unknowns();
  std::vector<std::vector<ColumnEntry>> by_column(n);
  std::vector<std::vector<Term>> sums;
  for (int i = 0; i < model.size.species; ++i) {
    model.row_start.push_back(count_of(model.column));
    const auto row = jacobian_row(model, i, kind);
    for (int j = 0; j < n; ++j) {
      if (row[j].empty() && j != i && j != n - 1) continue;
      by_column[j].push_back({i, count_of(model.column)});
      model.column.push_back(j);
      model.dense_position.push_back(j * n + i);
      sums.push_back(row[j]);
    }
  }
  add_entry_sums(model, sums);
  model.row_start.push_back(count_of(model.column));
  for (int j = 0; j < n; ++j) {
    model.column.push_back(j);
    model.dense_position.push_back(j * n + n - 1);
    append(model.columns, by_column[j]);
  }
  model.row_start.push_back(count_of(model.column));
  model.size.entries = count_of(model.column);
}

// For each element that all reactions conserve, returns the number of its atoms in each species. An
// element may be missing from the result, because a reaction with rounded coefficients need not
// conserve it.
std::vector<std::vector<double>> conserved_atoms(const Mechanism& mechanism) {
  std::map<std::string, std::vector<double>> by_element;
  for (std::size_t k = 0; k < mechanism.species.size(); ++k) {
    for (const auto& [element, count] : mechanism.species[k].elements) {
      by_element.try_emplace(element, mechanism.species.size()).first->second[k] = count;
    }
  }
  std::vector<std::vector<double>> conserved;
  for (const auto& element : by_element) {
    const std::vector<double>& atoms = element.second;
    const auto balances = [&](const Reaction& reaction) {
      double change = 0;
      for (const auto& [k, count] : reaction.products) change += count * atoms[k];
      for (const auto& [k, count] : reaction.reactants) change -= count * atoms[k];
      return std::abs(change) < 1e-12;
    };
    if (std::all_of(mechanism.reactions.begin(), mechanism.reactions.end(), balances)) {
      conserved.push_back(atoms);
    }
  }
  return conserved;
}

}  // namespace

Model build_model(const Mechanism& mechanism, JacobianKind kind) {
  Model model{};
  model.thermo_start.push_back(0);
  model.factor_start.push_back(0);
  for (const Species& species : mechanism.species) {
    model.species_names.push_back(species.name);
    model.thermo.insert(model.thermo.end(), species.thermo.begin(), species.thermo.end());
    model.thermo_start.push_back(count_of(model.thermo));
  }

  // Reactions of the same kind are put together, so that neighbouring GPU threads take the same
  // branches.
  std::vector<Reaction> reactions = mechanism.reactions;
  reactions.erase(std::remove_if(reactions.begin(), reactions.end(),
                                 [](const Reaction& reaction) { return reaction.switched_off; }),
                  reactions.end());
  std::stable_sort(reactions.begin(), reactions.end(), [](const Reaction& a, const Reaction& b) {
    return std::tie(a.law, a.broadening, a.reversible) <
           std::tie(b.law, b.broadening, b.reversible);
  });
  model.size.species = count_of(mechanism.species);
  for (const Reaction& reaction : reactions) add_reaction(model, reaction);
  model.size.reactions = count_of(reactions);
  model.size.collider_reactions = count_of(model.default_efficiency);
  model.size.factors = count_of(model.factors);

  model.conserved_atoms = conserved_atoms(mechanism);
  add_production(model);
  add_jacobian(model, kind);
  return model;
}

Tables<Storage> interleave_lists(Tables<Storage> tables, int step, int batch) {
  interleave(tables.extra_efficiency, step, batch);
  interleave(tables.net_change, step, batch);
  interleave(tables.production, step, batch);
  interleave(tables.entry_sums, step, batch);
  interleave(tables.columns, step, batch);
  return tables;
}

}  // namespace kinetics
