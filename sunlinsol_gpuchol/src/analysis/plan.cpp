#include "analysis/plan.hpp"

#include <algorithm>

#include "analysis/elimination.hpp"
#include "analysis/ordering.hpp"

namespace sungpu::analysis {
namespace {

// Up to this size a block is dense to the GPU, and too small for fronts on the CPU.
constexpr int kLargestWithoutFronts = 64;

// Markowitz takes up to n^3 / 64 word operations: some tenths of a second at this size.
constexpr int kLargestForMarkowitz = 2048;

// Beyond this many entries, dense fronts gain more than a symmetrised pattern costs.
constexpr std::int64_t kMostExactEntries = 100'000;

// On a GPU they gain already on factors that are mostly dense, if those do not fit on the chip.
bool wants_fronts(const Plan& exact, Target target) {
  constexpr std::int64_t kMostOnChip = 28'000;
  const std::int64_t entries = exact.factor_entries();
  const std::int64_t n = exact.size();
  return entries > kMostExactEntries ||
         (target == Target::gpu && entries > std::max(kMostOnChip, n * n / 2));
}

template <class T>
std::size_t bytes_of(const std::vector<T>& array) {
  return array.size() * sizeof(T);
}

std::size_t bytes_of(const Triangle& triangle) {
  return bytes_of(triangle.value_start) + bytes_of(triangle.index_start) + bytes_of(triangle.index);
}

std::size_t bytes_of(const FrontTree& tree) {
  return bytes_of(tree.fronts) + bytes_of(tree.children.start) + bytes_of(tree.children.target) +
         bytes_of(tree.row_in_parent) + bytes_of(tree.entry_start) + bytes_of(tree.entries);
}

}  // namespace

std::size_t Plan::bytes() const {
  return bytes_of(order) + bytes_of(supernode_start) + bytes_of(lower) + bytes_of(general_upper) +
         bytes_of(entry_position) + (tree ? bytes_of(*tree) : 0);
}

std::int64_t Plan::position(int i, int j) const {
  if (i == j) return i;
  const Triangle& triangle = i > j ? lower : upper();
  const auto [pivot, index] = std::minmax(i, j);
  const Indices line = triangle.line(pivot);
  const int* found = std::lower_bound(line.begin(), line.end(), index);
  if (found == line.end() || *found != index) return kNowhere;
  return triangle.value_start[pivot] + (found - line.begin());
}

void Plan::place_entries(const Graph& pattern) {
  const std::vector<int> pivot_of = inverse(order);
  entry_position.reserve(pattern.target.size());
  for (int row = 0; row < pattern.size(); ++row) {
    for (const int column : pattern[row]) {
      const int i = pivot_of[row];
      const int j = pivot_of[column];
      entry_position.push_back(symmetric() && i < j ? kNowhere : position(i, j));
    }
  }
}

Plan analyse(const Graph& pattern, Symmetry symmetry, Target target) {
  const bool small = pattern.size() <= kLargestWithoutFronts;
  if (symmetry == Symmetry::symmetric) {
    if (small) return exact_plan(pattern, symmetry, minimum_degree_order(pattern));
  } else if (small ||
             (pattern.size() <= kLargestForMarkowitz && !(pattern == transposed(pattern)))) {
    Plan exact = exact_plan(pattern, symmetry, markowitz_order(pattern));
    if (!wants_fronts(exact, target)) return exact;
  }
  const Graph graph = symmetrized(pattern);
  return frontal_plan(pattern, symmetry, graph, best_elimination(graph, target));
}

// An order that was found with exchanges may suit the symmetrised pattern very badly.
Plan analyse_in_order(const Graph& pattern, const std::vector<int>& order) {
  Plan exact = exact_plan(pattern, Symmetry::general, order);
  if (exact.factor_entries() <= kMostExactEntries) return exact;
  const Graph graph = symmetrized(pattern);
  const Elimination elimination(graph, order);
  if (elimination.entries > 2 * exact.factor_entries()) return exact;
  return frontal_plan(pattern, Symmetry::general, graph, elimination);
}

}  // namespace sungpu::analysis
