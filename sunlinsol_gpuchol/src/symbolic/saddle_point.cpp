#include "symbolic/saddle_point.hpp"

#include <algorithm>
#include <utility>

#include "symbolic/elimination.hpp"

namespace sungpu::symbolic {
namespace {

// Whether elimination can fill in the pivot of each constraint.
bool has_partners(const Graph& pattern, const std::vector<bool>& is_constraint) {
  for (int i = 0; i < pattern.size(); ++i) {
    const auto is_partner = [&](int j) {
      return !is_constraint[j] && std::binary_search(pattern[j].begin(), pattern[j].end(), i);
    };
    if (is_constraint[i] && std::none_of(pattern[i].begin(), pattern[i].end(), is_partner)) {
      return false;
    }
  }
  return true;
}

std::vector<int> with_constraints_delayed(std::vector<int> order, const Graph& graph,
                                          const std::vector<bool>& is_constraint) {
  const std::vector<int> place = inverse(order);
  std::vector<int> turn = place;
  for (int i = 0; i < graph.size(); ++i) {
    if (!is_constraint[i]) continue;
    for (const int j : graph[i]) {
      if (!is_constraint[j]) turn[i] = std::max(turn[i], place[j]);
    }
  }
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return std::pair(turn[a], is_constraint[a]) < std::pair(turn[b], is_constraint[b]);
  });
  return order;
}

}  // namespace

std::optional<Plan> saddle_point_plan(const Graph& pattern, const std::vector<bool>& is_constraint,
                                      Target target) {
  if (!has_partners(pattern, is_constraint)) return std::nullopt;
  const Graph graph = symmetrized(pattern);
  const std::vector<int> order = best_elimination(graph, target).order;
  const Elimination delayed(graph, with_constraints_delayed(order, graph, is_constraint));
  return frontal_plan(pattern, Symmetry::general, graph, delayed);
}

}  // namespace sungpu::symbolic
