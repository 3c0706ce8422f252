// Chooses between an exact plan and a frontal one, by estimating what their kernels would cost.
#include <algorithm>
#include <optional>
#include <utility>

#include "symbolic/block_triangular.hpp"
#include "symbolic/elimination.hpp"
#include "symbolic/markowitz.hpp"
#include "symbolic/ordering.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::symbolic {
namespace {

// Up to this size, the GPU treats a block as dense, and on the CPU fronts do not pay.
constexpr int kLargestWithoutFronts = 64;

// Factors of up to this many entries stay in the caches, where fronts gain nothing.
constexpr std::int64_t kMostCachedEntries = 100'000;

// The GPU's head-and-tail kernels, which are the fast ones for exact plans, take at most this many
// unknowns. They can hold this many entries of the factors on the chip.
constexpr int kLargestForHeadAndTail = 2048;
constexpr std::int64_t kMostOnChip = 28'000;

// A model of a factorisation's time, in units of one multiply-add in a dense front. Each entry of
// the factors is written to memory and read back, and a sparse update has scattered operands. An
// exact plan that is too large for the GPU's fast kernels is eliminated one pivot after another, at
// about a microsecond each.
struct Cost {
  static constexpr double kEntry = 32;
  static constexpr double kSparseUpdate = 4;
  static constexpr double kSerialPivotOnGpu = 1e6;

  static double of(const Plan& exact, Target target) {
    double cost = kEntry * static_cast<double>(exact.factor_entries());
    for (int k = 0; k < exact.size(); ++k) {
      cost += kSparseUpdate * exact.lower.indices(k).size() * exact.upper().indices(k).size();
    }
    return cost + (is_serial(exact, target) ? kSerialPivotOnGpu * exact.size() : 0);
  }

  static double of(const Elimination& frontal) {
    double cost = 0;
    for (const double length : frontal.col_count)
      cost += kEntry * (2 * length + 1) + length * length;
    return cost;
  }

  static bool is_serial(const Plan& exact, Target target) {
    return target == Target::gpu && exact.size() > kLargestForHeadAndTail;
  }
};

// On a GPU, fronts win on factors that are mostly dense, if those do not fit on the chip.
bool is_dense_off_chip(const Plan& exact, Target target) {
  const std::int64_t n = exact.size();
  return target == Target::gpu && exact.factor_entries() > std::max(kMostOnChip, n * n / 2);
}

// Whether to take the exact plan without comparing it with a frontal one. The comparison needs an
// order for A + A^T, and finding that can take far longer than the exact plan's whole
// factorisation, as it does for a triangle with scattered entries.
bool is_clearly_best(const Plan& exact, const Graph& symmetric, Target target) {
  if (is_dense_off_chip(exact, target)) return false;
  if (Cost::is_serial(exact, target)) {
    return Cost::of(exact, target) < Cost::of(Elimination(symmetric, exact.order)) / 4;
  }
  const auto least_of_fronts = static_cast<std::int64_t>(symmetric.target.size());
  return exact.factor_entries() <= kMostCachedEntries ||
         Cost::of(exact, target) <= Cost::kEntry * static_cast<double>(least_of_fronts);
}

// Whether the exact plan is better than the frontal one. It also wins if fronts would store over
// kMostFill times as much, because on the GPU the model of time alone would accept any amount of
// memory.
bool beats(const Plan& exact, const Elimination& frontal, Target target) {
  constexpr std::int64_t kMostFill = 32;
  return !is_dense_off_chip(exact, target) &&
         (Cost::of(exact, target) <= Cost::of(frontal) ||
          2 * frontal.entries > kMostFill * exact.factor_entries());
}

// Makes an exact plan for a pattern whose components are too large for the Markowitz search. The
// pivots in `first` lead, and each component follows in minimum-degree order. It returns nothing
// unless the couplings between components cause most of the frontal plan's fill.
std::optional<Plan> plan_by_components(const Graph& pattern, const Graph& symmetric,
                                       std::vector<int> component, const std::vector<int>& first,
                                       const Elimination& frontal) {
  const Graph apart =
      with_edges_kept(symmetric, [&](int i, int j) { return component[i] == component[j]; });
  if (apart == symmetric) return std::nullopt;
  Elimination within(apart, minimum_degree_order(apart));
  if (4 * (within.entries + pattern.start.back()) > frontal.entries) return std::nullopt;

  int rank = -static_cast<int>(first.size());
  for (const int k : first) component[k] = rank++;
  std::stable_sort(within.order.begin(), within.order.end(),
                   [&](int a, int b) { return component[a] < component[b]; });
  return exact_plan(pattern, Symmetry::general, within.order);
}

Plan plan_for_unsymmetric(const Graph& pattern, const Graph& symmetric,
                          const std::vector<int>& component, Target target) {
  const std::int64_t entries = pattern.start.back();
  const std::vector<int> order = markowitz_order(
      pattern, component, {std::max(kMostCachedEntries, 3 * entries), (1 << 24) + 8 * entries});

  std::optional<Plan> exact;
  if (static_cast<int>(order.size()) == pattern.size()) {
    exact = exact_plan(pattern, Symmetry::general, order);
    if (is_clearly_best(*exact, symmetric, target)) return std::move(*exact);
  }
  const Elimination frontal = best_elimination(symmetric, target);
  if (!exact) exact = plan_by_components(pattern, symmetric, component, order, frontal);
  if (exact && beats(*exact, frontal, target)) return std::move(*exact);
  return frontal_plan(pattern, Symmetry::general, symmetric, frontal);
}

}  // namespace

Plan analyse(const Graph& pattern, Symmetry symmetry, Target target) {
  const bool small = pattern.size() <= kLargestWithoutFronts;
  if (small && symmetry == Symmetry::symmetric) {
    return exact_plan(pattern, symmetry, minimum_degree_order(pattern));
  }
  const bool general = symmetry == Symmetry::general;
  const std::vector<int> component = general ? components_of(pattern) : std::vector<int>();

  // If each unknown is a component of its own, the pattern is triangular in the components' order,
  // and needs no elimination. Only on a GPU can fronts still be better.
  const bool triangle = std::count(component.begin(), component.end(), pattern.size() - 1) > 0;
  if (triangle && target == Target::cpu) return triangular_plan(pattern, inverse(component));

  const Graph symmetric = symmetrized(pattern);
  if (general && (small || !(pattern == symmetric))) {
    return plan_for_unsymmetric(pattern, symmetric, component, target);
  }
  return frontal_plan(pattern, symmetry, symmetric, best_elimination(symmetric, target));
}

// An order that was found by pivoting may fill the symmetrised pattern very badly. Fronts are
// therefore used only for large factors, and only if their fill is moderate.
Plan analyse_in_order(const Graph& pattern, const std::vector<int>& order) {
  Plan exact = exact_plan(pattern, Symmetry::general, order);
  if (exact.factor_entries() <= kMostCachedEntries) return exact;
  const Graph graph = symmetrized(pattern);
  const Elimination elimination(graph, order);
  if (elimination.entries > 2 * exact.factor_entries()) return exact;
  return frontal_plan(pattern, Symmetry::general, graph, elimination);
}

}  // namespace sungpu::symbolic
