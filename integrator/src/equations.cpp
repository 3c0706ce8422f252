#include "integrator/equations.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "matrix/pattern_cache.hpp"

namespace sungpu::integrator {
namespace {

// One equation: its row of the mass matrix, and the weights of the user's equations in it.
struct Equation {
  SparseRow mass, combination;
};

// Subtracts a multiple of `other` from `row`. An entry that cancels to within the rounding of a
// long elimination is removed. The test compares an entry only with its own terms, so it does not
// depend on the units of the rows or the columns.
void subtract(SparseRow& row, double factor, const SparseRow& other) {
  constexpr double kCancelled = 0x1p-42;
  for (const auto& [j, value] : other) {
    const double term = factor * value, rest = row[j] -= term;
    if (std::fabs(rest) <= kCancelled * std::fabs(term)) row.erase(j);
  }
}

// Replaces each equation whose row of M depends on the earlier rows by the combination in which
// that row vanishes. The others stay as the user wrote them.
std::vector<Equation> separate_algebraic(const std::vector<SparseRow>& mass) {
  const auto n = static_cast<int>(mass.size());
  std::vector<Equation> equations, eliminated;
  std::vector<int> pivot_of_row, row_of_pivot(n, n);
  for (int i = 0; i < n; ++i) {
    equations.push_back({mass[i], {{i, 1}}});
    Equation rest = equations.back();
    // An eliminated row has no entry under an earlier one's pivot, so the earliest goes first.
    for (;;) {
      int k = n;
      for (const auto& [j, value] : rest.mass) k = std::min(k, row_of_pivot[j]);
      if (k == n) break;
      const double factor = rest.mass[pivot_of_row[k]] / eliminated[k].mass[pivot_of_row[k]];
      subtract(rest.mass, factor, eliminated[k].mass);
      subtract(rest.combination, factor, eliminated[k].combination);
    }
    if (rest.mass.empty()) {
      equations.back() = std::move(rest);
      continue;
    }
    const auto largest = std::max_element(rest.mass.begin(), rest.mass.end(), [](auto a, auto b) {
      return std::fabs(a.second) < std::fabs(b.second);
    });
    row_of_pivot[largest->first] = static_cast<int>(eliminated.size());
    pivot_of_row.push_back(largest->first);
    eliminated.push_back(std::move(rest));
  }
  return equations;
}

// Calls visit(user's row, weight, user's entry) for each term of an equation's row of J.
template <class Visit>
void for_each_term(const Equation& equation, const PatternView& user, const Visit& visit) {
  for (const auto& [i, weight] : equation.combination) {
    for (int entry = user.row_start[i]; entry < user.row_start[i + 1]; ++entry) {
      if (user.stored(entry)) visit(i, weight, entry);
    }
  }
}

// Returns for each unknown the equation that goes into its row, or nothing if the matrix is
// singular by its pattern. columns[i] lists where equation i has entries. The matching starts from
// the diagonal and grows by shortest augmenting paths, so that few equations move.
std::vector<int> match_to_diagonal(const std::vector<std::vector<int>>& columns) {
  const auto n = static_cast<int>(columns.size());
  std::vector<int> equation_of(n, -1), unknown_of(n, -1);
  for (int i = 0; i < n; ++i) {
    if (std::count(columns[i].begin(), columns[i].end(), i) > 0) equation_of[i] = unknown_of[i] = i;
  }
  for (int first = 0; first < n; ++first) {
    if (unknown_of[first] >= 0) continue;
    std::vector<int> reached_from(n, -1), queue{first};
    int free = -1;
    for (std::size_t k = 0; k < queue.size() && free < 0; ++k) {
      for (const int j : columns[queue[k]]) {
        if (reached_from[j] >= 0 || free >= 0) continue;
        reached_from[j] = queue[k];
        equation_of[j] < 0 ? void(free = j) : queue.push_back(equation_of[j]);
      }
    }
    if (free < 0) return {};
    while (free >= 0) {
      equation_of[free] = reached_from[free];
      free = std::exchange(unknown_of[reached_from[free]], free);
    }
  }
  return equation_of;
}

// As the step shrinks, a differential equation's row of M - h J tends to its row of M. Only that
// row's entries are therefore fit to be its pivot.
void order_for_diagonal(std::vector<Equation>& equations, const PatternView& user) {
  std::vector<std::vector<int>> columns(equations.size());
  for (std::size_t i = 0; i < equations.size(); ++i) {
    for (const auto& [j, value] : equations[i].mass) columns[i].push_back(j);
    if (!columns[i].empty()) continue;
    for_each_term(equations[i], user,
                  [&](int, double, int entry) { columns[i].push_back(user.column[entry]); });
  }
  std::vector<Equation> ordered;
  for (const int i : match_to_diagonal(columns)) ordered.push_back(std::move(equations[i]));
  if (!ordered.empty()) equations = std::move(ordered);
}

void describe_mass(Equations& result, const std::vector<Equation>& equations,
                   const std::vector<SparseRow>& user_mass) {
  std::vector<SparseRow> mass, combination;
  std::vector<double> diagonal_mass;
  bool combines = false, is_diagonal = true;
  for (int i = 0; i < static_cast<int>(equations.size()); ++i) {
    mass.push_back(equations[i].mass);
    combination.push_back(equations[i].combination);
    combines |= combination.back() != SparseRow{{i, 1}};
    result.is_algebraic[i] = mass.back().empty();
    const auto diagonal = user_mass[i].find(i);
    result.inverse_mass.push_back(diagonal != user_mass[i].end() ? 1 / diagonal->second : 0);
    diagonal_mass.push_back(diagonal != user_mass[i].end() ? diagonal->second : 0);
    is_diagonal &= user_mass[i].size() == user_mass[i].count(i);
  }
  result.mass = PackedRows(mass);
  if (combines) result.combination = PackedRows(combination);
  if (is_diagonal && !combines) result.diagonal_mass = diagonal_mass;
  result.has_derivative.assign(equations.size(), false);
  for (const int j : result.mass.index) result.has_derivative[j] = true;
}

void describe_matrix(Equations& result, const std::vector<Equation>& equations,
                     const PatternView& user, bool by_differences) {
  std::vector<sunindextype> row_start{0}, column;
  result.sources.start = {0};
  for (int i = 0; i < user.n; ++i) {
    std::map<int, SparseRow> sources{{i, {}}};
    for (const auto& [j, value] : equations[i].mass) sources[j];
    for_each_term(equations[i], user, [&](int row, double weight, int entry) {
      for (int k = user.slot_start[entry]; k < user.slot_start[entry + 1]; ++k) {
        sources[user.column[entry]][by_differences ? row : user.slot[k]] = weight;
      }
    });
    for (const auto& [j, terms] : sources) {
      column.push_back(j);
      const auto mass = equations[i].mass.find(j);
      result.mass_by_entry.push_back(mass != equations[i].mass.end() ? mass->second : 0);
      for (const auto& [index, weight] : terms) {
        result.sources.index.push_back(index);
        result.sources.weight.push_back(weight);
      }
      result.sources.start.push_back(static_cast<int>(result.sources.index.size()));
    }
    row_start.push_back(static_cast<sunindextype>(column.size()));
  }
  result.pattern =
      cached::from_compressed({Format::csr, user.n, user.n, row_start.data(), column.data()});
}

void list_by_columns(Equations& result) {
  const Pattern& pattern = *result.pattern;
  result.entry.resize(pattern.entries());
  std::iota(result.entry.begin(), result.entry.end(), 0);
  std::stable_sort(result.entry.begin(), result.entry.end(),
                   [&](int a, int b) { return pattern.column[a] < pattern.column[b]; });
  result.column_start.assign(pattern.n + 1, 0);
  for (const int entry : result.entry) {
    result.row.push_back(pattern.slot_row[entry]);
    ++result.column_start[pattern.column[entry] + 1];
  }
  std::partial_sum(result.column_start.begin(), result.column_start.end(),
                   result.column_start.begin());
}

}  // namespace

PackedRows::PackedRows(const std::vector<SparseRow>& rows) : start{0} {
  for (const SparseRow& row : rows) {
    for (const auto& [j, value] : row) {
      index.push_back(j);
      weight.push_back(value);
    }
    start.push_back(static_cast<int>(index.size()));
  }
}

Equations::Equations(const Pattern& user_pattern, const std::vector<SparseRow>& user_mass,
                     bool by_differences)
    : is_algebraic(user_pattern.n, false), has_derivative(user_pattern.n, true) {
  const PatternView user = user_pattern.host_view();
  std::vector<Equation> equations;
  if (user_mass.empty()) {
    for (int i = 0; i < user.n; ++i) equations.push_back({{}, {{i, 1}}});
  } else {
    equations = separate_algebraic(user_mass);
    order_for_diagonal(equations, user);
    describe_mass(*this, equations, user_mass);
  }
  describe_matrix(*this, equations, user, by_differences);
  list_by_columns(*this);
  if (!by_differences) return;

  colouring = colour_columns(user_pattern);
  std::vector<SparseRow> rows(user.n);
  user.for_each_entry(false, [&](int i, int j, int /*entry*/) { rows[i][j] = 1; });
  tested = PackedRows(rows);
}

}  // namespace sungpu::integrator
