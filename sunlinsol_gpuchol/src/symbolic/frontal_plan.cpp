// Plans for the multifrontal method: relaxed supernodes on the pattern of A + A^T.
#include <algorithm>

#include <numeric>
#include <utility>

#include "symbolic/amalgamation.hpp"
#include "symbolic/elimination.hpp"
#include "symbolic/elimination_tree.hpp"

#include "symbolic/plan.hpp"

namespace sungpu::symbolic {
namespace {

std::vector<int> supernode_of_each_pivot(const Plan& plan) {
  std::vector<int> result;
  result.reserve(plan.size());
  for (int s = 0; s < plan.supernodes(); ++s) result.resize(plan.supernode_start[s + 1], s);
  return result;
}

Indices border_of(const Plan& plan, const Front& front) {
  return plan.lower.indices(front.first_pivot + front.pivots - 1);
}

// A front's border is what lies beyond it in its own rows of A and in its children's borders.
FrontTree find_lines(Plan& plan, const Graph& graph, const std::vector<int>& front_of) {
  const std::vector<int> pivot_of = inverse(plan.order);
  Triangle& lines = plan.lower;
  lines.value_start.push_back(plan.size());
  FrontTree tree;
  std::vector<int> waiting;  // for their parents; in postorder, a front's children are the last
  std::vector<int> last_seen(plan.size(), -1);
  std::vector<int> border;

  for (int s = 0; s < plan.supernodes(); ++s) {
    const int first = plan.supernode_start[s];
    const int end = plan.supernode_start[s + 1];
    border.clear();
    const auto take = [&](int i) {
      if (i >= end && std::exchange(last_seen[i], s) != s) border.push_back(i);
    };
    for (int k = first; k < end; ++k) {
      for (const int neighbour : graph[plan.order[k]]) take(pivot_of[neighbour]);
    }
    std::vector<int>& children = tree.children.target;
    for (; !waiting.empty() && tree.fronts[waiting.back()].parent == s; waiting.pop_back()) {
      children.push_back(waiting.back());
      for (const int i : border_of(plan, tree.fronts[waiting.back()])) take(i);
    }
    std::reverse(children.begin() + tree.children.start.back(), children.end());
    tree.children.start.push_back(static_cast<int>(children.size()));
    std::sort(border.begin(), border.end());

    const int border_size = static_cast<int>(border.size());
    for (int k = first; k < end; ++k) {
      if (k > first) lines.index.push_back(k);
      lines.index_start.push_back(static_cast<std::int64_t>(lines.index.size()));
      lines.value_start.push_back(lines.value_start.back() + (end - 1 - k) + border_size);
    }
    lines.index.insert(lines.index.end(), border.begin(), border.end());
    tree.fronts.push_back({first, end - first, border_size,
                           border.empty() ? kNoParent : front_of[border.front()],
                           lines.index_start.back()});
    waiting.push_back(s);
  }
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
    for (const int c : tree.children[s]) {
      const Front& child = tree.fronts[c];
      std::int64_t place = child.border_start + child.border;
      for (const int i : border_of(plan, child)) tree.row_in_parent[--place] = row_of[i];
    }
  }
}

void map_entries(FrontTree& tree, const Plan& plan, const Graph& pattern,
                 const std::vector<int>& front_of) {
  const std::vector<int> pivot_of = inverse(plan.order);
  const auto for_each_entry = [&](const auto& visit) {
    for (int row = 0; row < pattern.size(); ++row) {
      for (int entry = pattern.start[row]; entry < pattern.start[row + 1]; ++entry) {
        if (plan.entry_position[entry] == Plan::kNowhere) continue;
        visit(entry, pivot_of[row], pivot_of[pattern.target[entry]]);
      }
    }
  };
  tree.entry_start.assign(tree.size() + 1, 0);
  for_each_entry([&](int, int i, int j) { ++tree.entry_start[front_of[std::min(i, j)] + 1]; });
  std::partial_sum(tree.entry_start.begin(), tree.entry_start.end(), tree.entry_start.begin());

  tree.entries.resize(tree.entry_start.back());
  std::vector<int> next = tree.entry_start;
  for_each_entry([&](int entry, int i, int j) {
    const int pivot = std::min(i, j);
    const int own = plan.lower.indices(pivot).size();
    const std::int64_t line_end = (i > j ? plan.lower : plan.upper()).value_start[pivot + 1];
    const int other = i == j ? own : static_cast<int>(line_end - 1 - plan.entry_position[entry]);
    tree.entries[next[front_of[pivot]]++] =
        i > j ? FrontEntry{entry, other, own} : FrontEntry{entry, own, other};
  });
}

// Many pivots that each touch the same dense rows leave updates far larger than their lines.
bool updates_dwarf_factors(const FrontTree& tree, const Plan& plan) {
  double updates = 0;
  for (const Front& front : tree.fronts) updates += 1.0 * front.border * front.border;
  return updates > 32 * static_cast<double>(plan.lower.value_start.back());
}

}  // namespace

Plan frontal_plan(const Graph& pattern, Symmetry symmetry, const Graph& graph,
                  const Elimination& elimination) {
  Supernodes supernodes = amalgamate(elimination.parent, elimination.line_length);

  Plan plan;
  plan.symmetry = symmetry;
  plan.order = composed(elimination.order, supernodes.order);
  plan.supernode_start = std::move(supernodes.start);
  const std::vector<int> front_of = supernode_of_each_pivot(plan);
  FrontTree tree = find_lines(plan, graph, front_of);
  if (!plan.symmetric()) {
    plan.general_upper = plan.lower;
    const std::int64_t shift = plan.lower.value_start.back() - plan.size();
    for (std::int64_t& start : plan.general_upper.value_start) start += shift;
  }
  plan.place_entries(pattern);
  if (updates_dwarf_factors(tree, plan)) return plan;

  map_updates(tree, plan);
  map_entries(tree, plan, pattern, front_of);
  plan.tree = std::move(tree);
  return plan;
}

}  // namespace sungpu::symbolic
