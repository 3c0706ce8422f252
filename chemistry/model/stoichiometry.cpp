#include "chemistry/model/stoichiometry.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace sungpu::kinetics {
namespace {

constexpr int kTermsInPiece = 3 * Quad::kTerms;

// A row of the Jacobian, as the terms of each column that has any.
using Row = std::map<int, std::vector<Term>>;

std::vector<std::vector<Term>> changes_by_species(const std::vector<ReactionTerms>& reactions,
                                                  int species) {
  std::vector<std::vector<Term>> by_species(species);
  for (int r = 0; r < count_of(reactions); ++r) {
    for (const auto& [change, k] : reactions[r].change) by_species[k].push_back({change, r});
  }
  return by_species;
}

// Returns the terms from `first` on. Unused places repeat that term's index.
Quad quad_of(const std::vector<Term>& terms, int first) {
  Quad quad{};
  for (int k = 0; k < Quad::kTerms; ++k) {
    const bool used = first + k < count_of(terms);
    quad.weight[k] = used ? terms[first + k].weight : 0;
    quad.index[k] = terms[used ? first + k : first].index;
  }
  return quad;
}

LongSums<Storage> in_pieces(const std::vector<std::vector<Term>>& sums) {
  LongSums<Storage> cut{0, {}, {0}};
  for (const std::vector<Term>& terms : sums) {
    for (int first = 0; first < count_of(terms); first += kTermsInPiece) {
      const int end = std::min(first + kTermsInPiece, count_of(terms));
      append(cut.pieces, {terms.begin() + first, terms.begin() + end});
      ++cut.count;
    }
    cut.first_piece.push_back(cut.count);
  }
  return cut;
}

// Returns the derivative of a weighted sum of the reactions' rates of progress.
Row derivative_of(const std::vector<Term>& sum, const std::vector<ReactionTerms>& reactions) {
  Row row;
  for (const auto& [weight, r] : sum) {
    for (const auto& [column, term] : reactions[r].dependences) {
      if (weight * term.weight != 0) row[column].push_back({weight * term.weight, term.index});
    }
  }
  return row;
}

// Returns whether the terms, of which several may have the same index, do not all cancel.
bool is_nonzero(const std::vector<Term>& own, const std::vector<Term>& common) {
  Amounts weights;
  for (const auto* terms : {&own, &common}) {
    for (const auto& [weight, index] : *terms) weights[index] += weight;
  }
  return !terms_of(weights).empty();
}

// Moves the terms that all species' columns of row i have in common to Tables::common_sums, and
// gives each of those columns one term for them. A species that is no third body gets no entry.
void share_common_terms(Model& model, int i, Row& row) {
  const std::vector<Term> common = std::move(row[Dependence::kEverySpecies]);
  row.erase(Dependence::kEverySpecies);
  append(model.common_sums, common);
  for (int j = 0; j < model.size.species && !common.empty(); ++j) {
    std::vector<Term>& own = row[j];
    if (own.empty() || is_nonzero(own, common)) {
      own.push_back({1, model.size.common_slope(i)});
    } else {
      row.erase(j);
    }
  }
}

void add_pattern_row(Model& model, int i, const Row& row) {
  const std::int64_t n = model.size.unknowns();
  for (const auto& entry : row) {
    model.column.push_back(entry.first);
    // Dense blocks are only made of mechanisms for which this fits.
    model.dense_position.push_back(static_cast<int>(entry.first * n + i));
  }
  model.row_start.push_back(count_of(model.column));
}

// Moves terms of an entry into parts until the rest, and a term for each part, fit in a Quad.
void split_off_parts(std::vector<Term>& terms, std::vector<std::vector<Term>>& parts) {
  const int excess = count_of(terms) - Quad::kTerms;
  if (excess <= 0) return;
  const int count = std::min(ceil_div(excess, kTermsInPiece - 1), Quad::kTerms);
  const int kept = Quad::kTerms - count, moved = count_of(terms) - kept;
  const auto boundary = [&](std::int64_t k) { return terms.begin() + kept + moved * k / count; };
  for (int k = 0; k < count; ++k) parts.emplace_back(boundary(k), boundary(k + 1));
  terms.resize(kept);
}

void add_entry_sums(Model& model, std::vector<std::vector<Term>> by_entry) {
  std::vector<std::vector<Term>> parts;
  std::vector<int> entry_of_part;
  for (int entry = 0; entry < count_of(by_entry); ++entry) {
    append(model.entry_sums, by_entry[entry]);
    split_off_parts(by_entry[entry], parts);
    entry_of_part.resize(parts.size(), entry);
  }
  std::vector<int> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return parts[a].size() > parts[b].size(); });
  for (const int part : order) {
    append(model.entry_parts, parts[part]);
    by_entry[entry_of_part[part]].push_back({1, model.size.slopes() + model.size.entry_parts++});
  }
  // All unused terms read one slope, which shared memory broadcasts without a conflict.
  for (std::vector<Term>& terms : by_entry) {
    terms.resize(Quad::kTerms, {0, model.size.zero_slope()});
    model.entry_quads.push_back(quad_of(terms, 0));
  }
}

void add_species_rows(Model& model, const std::vector<std::vector<Term>>& by_species,
                      const std::vector<ReactionTerms>& reactions) {
  std::vector<std::vector<Term>> by_entry;
  for (int i = 0; i < model.size.species; ++i) {
    Row row = derivative_of(by_species[i], reactions);
    if (model.size.is_gas()) share_common_terms(model, i, row);
    row.try_emplace(i);
    for (int j = model.size.species; j < model.size.unknowns(); ++j) row.try_emplace(j);
    add_pattern_row(model, i, row);
    for (auto& entry : row) by_entry.push_back(std::move(entry.second));
  }
  add_entry_sums(model, std::move(by_entry));
}

// Adds the rows of a gas's volume and temperature.
void add_last_rows(Model& model, const std::vector<ReactionTerms>& reactions) {
  std::vector<Term> moles, each_once;
  for (int r = 0; r < count_of(reactions); ++r) {
    double change = 0;
    for (const Term& term : reactions[r].change) change += term.weight;
    if (model.size.expands()) moles.push_back({change, r});
    each_once.push_back({1, r});
  }
  Row mole_row = derivative_of(moles, reactions), heat_row = derivative_of(each_once, reactions);
  share_common_terms(model, model.size.species, mole_row);
  heat_row.erase(Dependence::kEverySpecies);
  std::vector<std::vector<Term>> by_column;
  for (int j = 0; j < model.size.unknowns(); ++j) {
    append(model.mole_sums, mole_row[j]);
    by_column.push_back(heat_row[j]);
  }
  model.heat_sums = in_pieces(by_column);
  for (int i = model.size.species; i < model.size.unknowns(); ++i) {
    add_pattern_row(model, i, heat_row);
  }
}

}  // namespace

std::vector<Term> terms_of(const Amounts& amounts) {
  std::vector<Term> terms;
  for (const auto& [index, weight] : amounts) {
    if (weight != 0) terms.push_back({weight, index});
  }
  return terms;
}

void append(Sums<Storage>& sums, const std::vector<Term>& terms) {
  if (sums.start.empty()) sums.start.push_back(0);
  for (int first = 0; first < count_of(terms); first += Quad::kTerms) {
    sums.quads.push_back(quad_of(terms, first));
  }
  sums.start.push_back(count_of(sums.quads));
}

void add_stoichiometry(Model& model, std::vector<ReactionTerms> reactions) {
  for (int r = 0; r < count_of(reactions); ++r) {
    append(model.net_change, reactions[r].change);
    for (int f = model.factor_start[Sizes::forward(r)];
         f < model.factor_start[Sizes::forward(r + 1)]; ++f) {
      const int species = model.factors[f].species;
      if (species != model.size.nothing()) reactions[r].dependences.push_back({species, {1, f}});
    }
  }
  const auto by_species = changes_by_species(reactions, model.size.species);
  model.production = in_pieces(by_species);
  model.row_start.push_back(0);
  add_species_rows(model, by_species, reactions);
  if (model.size.is_gas()) add_last_rows(model, reactions);
  model.size.pieces = std::max(model.production.count, model.heat_sums.count);
  model.size.entries = count_of(model.column);
}

}  // namespace sungpu::kinetics
