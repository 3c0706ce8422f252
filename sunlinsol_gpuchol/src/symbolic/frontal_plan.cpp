// Builds plans for the multifrontal method, on the pattern of A + A^T. front_tree.hpp defines
// fronts, boundaries and updates, and amalgamation.hpp explains relaxed supernodes.
#include <algorithm>
#include <cassert>
#include <utility>

#include "symbolic/amalgamation.hpp"
#include "symbolic/elimination.hpp"
#include "symbolic/elimination_tree.hpp"
#include "symbolic/grouping.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::symbolic {
namespace {

std::vector<int> supernode_of_each_pivot(const Plan& plan) {
  std::vector<int> result;
  result.reserve(plan.size());
  for (int s = 0; s < plan.supernodes(); ++s) result.resize(plan.supernode_start[s + 1], s);
  return result;
}

Indices boundary_of(const Plan& plan, const Front& front) {
  return plan.lower.indices(front.first_pivot + front.pivots - 1);
}

// Builds the tree of fronts, and the pattern of L in `plan`. A front's boundary (its rows other
// than its own pivots) consists of the later pivots that appear in the front's own rows of A or in
// its children's boundaries.
FrontTree find_fronts(Plan& plan, const Graph& graph, const std::vector<int>& front_of) {
  const std::vector<int> pivot_of = inverse(plan.order);
  Triangle& lower = plan.lower;
  lower.value_start.push_back(plan.size());
  FrontTree tree;
  // The fronts whose parent has not been built yet. The current front's children come last.
  std::vector<int> waiting;
  std::vector<int> last_seen(plan.size(), -1);
  std::vector<int> boundary;

  for (int s = 0; s < plan.supernodes(); ++s) {
    const int first = plan.supernode_start[s];
    const int end = plan.supernode_start[s + 1];
    boundary.clear();
    const auto take = [&](int i) {
      if (i >= end && std::exchange(last_seen[i], s) != s) boundary.push_back(i);
    };
    for (int k = first; k < end; ++k) {
      for (const int neighbour : graph[plan.order[k]]) take(pivot_of[neighbour]);
    }
    std::vector<int>& children = tree.children.target;
    for (; !waiting.empty() && tree.fronts[waiting.back()].parent == s; waiting.pop_back()) {
      children.push_back(waiting.back());
      for (const int i : boundary_of(plan, tree.fronts[waiting.back()])) take(i);
    }
    std::reverse(children.begin() + tree.children.start.back(), children.end());
    tree.children.start.push_back(static_cast<int>(children.size()));
    std::sort(boundary.begin(), boundary.end());

    const int boundary_size = static_cast<int>(boundary.size());
    for (int k = first; k < end; ++k) {
      if (k > first) lower.index.push_back(k);
      lower.index_start.push_back(static_cast<std::int64_t>(lower.index.size()));
      lower.value_start.push_back(lower.value_start.back() + (end - 1 - k) + boundary_size);
    }
    lower.index.insert(lower.index.end(), boundary.begin(), boundary.end());
    tree.fronts.push_back({first, end - first, boundary_size,
                           boundary.empty() ? kNoParent : front_of[boundary.front()],
                           lower.index_start.back()});
    waiting.push_back(s);
  }
  assert(std::all_of(waiting.begin(), waiting.end(),
                     [&](int s) { return tree.fronts[s].parent == kNoParent; }));
  return tree;
}

void map_updates(FrontTree& tree, const Plan& plan) {
  tree.row_in_parent.resize(plan.lower.index.size());
  std::vector<int> row_of(plan.size());
  for (int s = 0; s < tree.size(); ++s) {
    const Front& front = tree.fronts[s];
    int row = front.rows();
    row_of[front.first_pivot] = --row;
    for (const int i : plan.lower.indices(front.first_pivot)) row_of[i] = --row;
    assert(row == 0);
    for (const int c : tree.children[s]) {
      const Front& child = tree.fronts[c];
      std::int64_t offset = child.boundary_start + child.boundary;
      for (const int i : boundary_of(plan, child)) tree.row_in_parent[--offset] = row_of[i];
      assert(std::is_sorted(tree.row_in_parent.begin() + child.boundary_start,
                            tree.row_in_parent.begin() + child.boundary_start + child.boundary));
    }
  }
}

void map_entries(FrontTree& tree, const Plan& plan, const Graph& pattern,
                 const std::vector<int>& front_of) {
  const std::vector<int> pivot_of = inverse(plan.order);
  const auto in_front = [&](int entry, int i, int j) {
    const int pivot = std::min(i, j);
    const int own = plan.lower.indices(pivot).size();
    const std::int64_t values_end = (i > j ? plan.lower : plan.upper()).value_start[pivot + 1];
    const int other = i == j ? own : static_cast<int>(values_end - 1 - plan.entry_position[entry]);
    assert(other >= 0 && other <= own && own < tree.fronts[front_of[pivot]].rows());
    return i > j ? FrontEntry{entry, other, own} : FrontEntry{entry, own, other};
  };
  group_items(tree.size(), tree.entry_start, tree.entries, [&](const auto& add) {
    for (int row = 0; row < pattern.size(); ++row) {
      for (int entry = pattern.start[row]; entry < pattern.start[row + 1]; ++entry) {
        if (plan.entry_position[entry] == Plan::kNowhere) continue;
        const int i = pivot_of[row], j = pivot_of[pattern.target[entry]];
        add(front_of[std::min(i, j)], in_front(entry, i, j));
      }
    }
  });
}

// Each front passes an update, a dense square over its boundary, to its parent. If many small
// fronts touch the same dense rows, those squares together are far larger than the factors. This
// function detects that case, by a ratio of 32. Such a plan gets no tree, so that no multifrontal
// kernel is chosen for it.
bool updates_dwarf_factors(const FrontTree& tree, const Plan& plan) {
  double updates = 0;
  for (const Front& front : tree.fronts) updates += 1.0 * front.boundary * front.boundary;
  return updates > 32 * static_cast<double>(plan.lower.value_start.back());
}

}  // namespace

Plan frontal_plan(const Graph& pattern, Symmetry symmetry, const Graph& graph,
                  const Elimination& elimination) {
  Supernodes supernodes = amalgamate(elimination.parent, elimination.col_count);

  Plan plan;
  plan.symmetry = symmetry;
  plan.order = composed(elimination.order, supernodes.order);
  plan.supernode_start = std::move(supernodes.start);
  const std::vector<int> front_of = supernode_of_each_pivot(plan);
  FrontTree tree = find_fronts(plan, graph, front_of);
  if (!plan.symmetric()) {
    plan.general_upper = plan.lower;
    const std::int64_t shift = plan.lower.value_start.back() - plan.size();
    for (std::int64_t& start : plan.general_upper.value_start) start += shift;
  }
  plan.find_entry_positions(pattern);
  if (updates_dwarf_factors(tree, plan)) return plan;

  map_updates(tree, plan);
  map_entries(tree, plan, pattern, front_of);
  plan.tree = std::move(tree);
  return plan;
}

}  // namespace sungpu::symbolic
