#include "kinetics/model/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

namespace kinetics {
namespace {

using Lists = TermLists<Storage>;

constexpr int kTermsInPiece = 12;

template <class T>
int count_of(const std::vector<T>& array) {
  return static_cast<int>(array.size());
}

void append(Lists& lists, const std::vector<Term>& terms) {
  if (lists.start.empty()) lists.start.push_back(0);
  lists.terms.insert(lists.terms.end(), terms.begin(), terms.end());
  lists.start.push_back(count_of(lists.terms));
}

std::vector<Term> joined(const Lists& lists, int first, int end) {
  if (first == end) return {};
  return {lists.terms.begin() + lists.start[first], lists.terms.begin() + lists.start[end]};
}

std::vector<Term> list(const Lists& lists, int k) { return joined(lists, k, k + 1); }

// A small whole power becomes repeated factors: cheaper than pow, and defined for the slightly
// negative concentrations that an integrator produces.
std::vector<Term> factors_of(const Amounts& orders) {
  std::vector<Term> factors;
  for (const auto& [k, order] : orders) {
    if (order == std::floor(order) && order >= 0 && order <= 4) {
      factors.insert(factors.end(), static_cast<std::size_t>(order), {1, k});
    } else {
      factors.push_back({order, k});
    }
  }
  return factors;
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

// In the layouts that rate_laws.hpp describes.
void append_parameters(std::vector<double>& out, const Reaction& reaction) {
  const auto add_rate = [&](const Arrhenius& r) {
    out.insert(out.end(), {r.a, r.b, r.activation});
  };
  if (reaction.law == RateLaw::falloff || reaction.law == RateLaw::chemically_activated) {
    add_rate(reaction.low_pressure);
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

std::optional<Side> side_of(const Amounts& amounts, int nothing) {
  Side side{{nothing, nothing, nothing}};
  int used = 0;
  for (const auto& [k, amount] : amounts) {
    if (amount != std::floor(amount) || amount < 0 || used + amount > Side::kMost) return {};
    for (int copy = 0; copy < static_cast<int>(amount); ++copy) side.species[used++] = k;
  }
  return side;
}

void add_reaction(Model& model, const Reaction& reaction) {
  const int nothing = model.size.nothing();
  const std::optional<Side> reactants = side_of(reaction.reactants, nothing);
  const std::optional<Side> products =
      side_of(reaction.reversible ? reaction.products : Amounts(), nothing);
  model.reactions.push_back({reaction.rate, reaction.law, reaction.broadening,
                             count_of(model.parameters), reaction.reversible,
                             reactants && products && reaction.orders == reaction.reactants,
                             reactants.value_or(Side{}), products.value_or(Side{})});
  append_parameters(model.parameters, reaction);
  append(model.factors, factors_of(reaction.orders));
  append(model.factors, reaction.reversible ? factors_of(reaction.products) : std::vector<Term>());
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

// The slopes that make up each entry of a species' row, by column.
std::vector<std::vector<Term>> jacobian_row(const Model& model, int i, JacobianKind kind) {
  const Sizes& size = model.size;
  std::vector<std::vector<Term>> row(size.unknowns());
  for (const auto& [change, r] :
       joined(model.production, model.piece_start[i], model.piece_start[i + 1])) {
    for (int f = model.factors.start[Sizes::forward(r)];
         f < model.factors.start[Sizes::forward(r + 1)]; ++f) {
      row[model.factors.terms[f].index].push_back({change, f});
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
  std::vector<std::vector<std::pair<int, int>>> by_column(n);
  std::vector<std::vector<Term>> sums;
  for (int i = 0; i < model.size.species; ++i) {
    model.row_start.push_back(count_of(model.column));
    const auto row = jacobian_row(model, i, kind);
    for (int j = 0; j < n; ++j) {
      if (row[j].empty() && j != i && j != n - 1) continue;
      by_column[j].emplace_back(i, count_of(model.column));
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
    model.column_start.push_back(count_of(model.column_row));
    for (const auto& [i, entry] : by_column[j]) {
      model.column_row.push_back(i);
      model.column_entry.push_back(entry);
    }
  }
  model.column_start.push_back(count_of(model.column_row));
  model.row_start.push_back(count_of(model.column));
  model.size.entries = count_of(model.column);
}

}  // namespace

Model build_model(const Mechanism& mechanism, JacobianKind kind) {
  Model model{};
  model.thermo_start.push_back(0);
  for (const Species& species : mechanism.species) {
    model.thermo.insert(model.thermo.end(), species.thermo.begin(), species.thermo.end());
    model.thermo_start.push_back(count_of(model.thermo));
  }

  // Like reactions go together, so that neighbouring GPU threads take the same branches.
  std::vector<Reaction> reactions = mechanism.reactions;
  std::stable_sort(reactions.begin(), reactions.end(), [](const Reaction& a, const Reaction& b) {
    return std::tie(a.law, a.broadening, a.reversible) <
           std::tie(b.law, b.broadening, b.reversible);
  });
  model.size.species = count_of(mechanism.species);
  for (const Reaction& reaction : reactions) add_reaction(model, reaction);
  model.size.reactions = count_of(reactions);
  model.size.collider_reactions = count_of(model.default_efficiency);
  model.size.factors = count_of(model.factors.terms);

  add_production(model);
  add_jacobian(model, kind);
  return model;
}

}  // namespace kinetics
