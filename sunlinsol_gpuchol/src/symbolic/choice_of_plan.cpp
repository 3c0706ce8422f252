// Chooses between the two kinds of plan, by estimating what their kernels would cost. An exact plan
// stores only the true fill. A frontal plan also stores some zeros, so that it can be factored in
// dense submatrices (fronts) by the multifrontal method.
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

// A block with at most this many unknowns gains nothing from the multifrontal method. The GPU
// treats such a block as dense, and on the CPU the fronts cost more time than they save.
constexpr int kLargestWithoutFronts = 64;

// Factors of up to this many entries stay in the caches, so the multifrontal method would not make
// them faster.
constexpr std::int64_t kMostCachedEntries = 100'000;

// The GPU's fast kernels for exact plans are the head-and-tail kernels (see head_tail.hpp). They
// accept at most kLargestForHeadAndTail unknowns, and can hold kMostOnChip entries of the factors
// in shared memory and registers.
constexpr int kLargestForHeadAndTail = 2048;
constexpr std::int64_t kMostOnChip = 28'000;

// A model of an exact plan's time, in the unit of Elimination::cost(). kSparseUpdate is the cost of
// a multiply-add with scattered operands. kSerialPivotOnGpu, about a microsecond, is the cost of
// each pivot of an exact plan that is too large for the GPU's fast kernels, because its pivots are
// eliminated one after another.
struct Cost {
  static constexpr double kSparseUpdate = 4;
  static constexpr double kSerialPivotOnGpu = 1e6;

  static double of(const Plan& exact, Target target) {
    double cost = kCostOfEntry * static_cast<double>(exact.factor_entries());
    for (int k = 0; k < exact.size(); ++k) {
      cost += kSparseUpdate * exact.lower.indices(k).size() * exact.upper().indices(k).size();
    }
    return cost + (is_serial(exact, target) ? kSerialPivotOnGpu * exact.size() : 0);
  }

  static bool is_serial(const Plan& exact, Target target) {
    return target.is_gpu && exact.size() > kLargestForHeadAndTail;
  }
};

// Whether the target is a GPU, and the factors are both more than half full and too large to fit on
// the chip. A frontal plan is faster for such factors.
bool is_dense_off_chip(const Plan& exact, Target target) {
  const std::int64_t n = exact.size();
  return target.is_gpu && exact.factor_entries() > std::max(kMostOnChip, n * n / 2);
}

// Whether to take the exact plan without comparing it with a frontal one. The comparison needs an
// order for A + A^T, and finding such an order can take far longer than the exact plan's whole
// factorisation. An example is a triangular matrix with scattered entries.
bool is_clearly_best(const Plan& exact, const Graph& symmetric, Target target) {
  if (is_dense_off_chip(exact, target)) return false;
  if (Cost::is_serial(exact, target)) {
    return Cost::of(exact, target) < Elimination(symmetric, exact.order).cost() / 4;
  }
  const auto least_of_fronts = static_cast<std::int64_t>(symmetric.target.size());
  return exact.factor_entries() <= kMostCachedEntries ||
         Cost::of(exact, target) <= kCostOfEntry * static_cast<double>(least_of_fronts);
}

// Whether the exact plan is better than the frontal one. Usually the lower estimated time decides.
// But the exact plan also wins if the frontal plan would store over kMostFill times as many
// entries. Without that rule, the GPU's model of time would accept any amount of memory.
bool beats(const Plan& exact, const Elimination& frontal, Target target) {
  constexpr std::int64_t kMostFill = 32;
  return !is_dense_off_chip(exact, target) &&
         (Cost::of(exact, target) <= frontal.cost() ||
          2 * frontal.entries > kMostFill * exact.factor_entries());
}

// Makes an exact plan for a pattern whose strongly connected components are too large for
// markowitz_order(). The pivots in `first` come first. The components follow one by one, each in
// minimum-degree order. It returns a plan only if the entries between components cause most of the
// frontal plan's fill, because that is the fill which this order avoids.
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
  if (small && symmetry != Symmetry::general) {
    return exact_plan(pattern, symmetry, minimum_degree_order(pattern));
  }
  const bool general = symmetry == Symmetry::general;
  const std::vector<int> component = general ? components_of(pattern) : std::vector<int>();

  // If each unknown is a strongly connected component of its own, sorting the unknowns by component
  // makes the pattern triangular, so it needs no elimination. On the CPU that plan is always the
  // best. On a GPU a frontal plan may still be faster, so the comparison below is needed.
  const bool triangle = std::count(component.begin(), component.end(), pattern.size() - 1) > 0;
  if (triangle && !target.is_gpu) return triangular_plan(pattern, inverse(component));

  const Graph symmetric = symmetrized(pattern);
  if (general && (small || !(pattern == symmetric))) {
    return plan_for_unsymmetric(pattern, symmetric, component, target);
  }
  return frontal_plan(pattern, symmetry, symmetric, best_elimination(symmetric, target));
}

// An order that was found by pivoting may cause far more fill in A + A^T, on which a frontal plan
// is built, than in A. A frontal plan is therefore used only for large factors, and only if its L
// has at most twice as many entries as the exact plan's whole factors.
Plan analyse_in_order(const Graph& pattern, const std::vector<int>& order) {
  Plan exact = exact_plan(pattern, Symmetry::general, order);
  if (exact.factor_entries() <= kMostCachedEntries) return exact;
  const Graph graph = symmetrized(pattern);
  const Elimination elimination(graph, order);
  if (elimination.entries > 2 * exact.factor_entries()) return exact;
  return frontal_plan(pattern, Symmetry::general, graph, elimination);
}

}  // namespace sungpu::symbolic
