#include "symbolic/elimination_tree.hpp"

#include <cassert>
#include <utility>

namespace sungpu::symbolic {

std::vector<int> elimination_tree(const Graph& graph, const std::vector<int>& order) {
  assert(static_cast<int>(order.size()) == graph.size());
  const std::vector<int> pivot_of = inverse(order);
  std::vector<int> parent(graph.size(), kNoParent);
  std::vector<int> shortcut(graph.size(), kNoParent);  // each pivot's highest known ancestor
  for (int k = 0; k < graph.size(); ++k) {
    // Pivot k becomes the parent of the root of each subtree that holds one of its neighbours.
    for (const int neighbour : graph[order[k]]) {
      for (int i = pivot_of[neighbour]; i != kNoParent && i < k;) {
        const int above = std::exchange(shortcut[i], k);
        if (above == kNoParent) parent[i] = k;
        i = above;
      }
    }
  }
  return parent;
}

// A parent has a higher index than its children, so one forward pass finds the size of each
// subtree. A backward pass then gives each subtree a range of the result, taken from the end of the
// part of its parent's range that is still free.
std::vector<int> postorder(const std::vector<int>& parent) {
  const int n = static_cast<int>(parent.size());
  std::vector<int> subtree_size(n, 1);
  for (int k = 0; k < n; ++k) {
    assert(parent[k] == kNoParent || (parent[k] > k && parent[k] < n));
    if (parent[k] != kNoParent) subtree_size[parent[k]] += subtree_size[k];
  }
  std::vector<int> order(n);
  std::vector<int> free_end(n);
  int forest_end = n;
  for (int k = n - 1; k >= 0; --k) {
    int& end = parent[k] == kNoParent ? forest_end : free_end[parent[k]];
    free_end[k] = end - 1;
    order[end - 1] = k;
    end -= subtree_size[k];
  }
  return order;
}

// Row i of L has an entry in column k if k lies on the tree's path from one of i's earlier
// neighbours up to i. For each row i, we add 1 to `marks` at each such neighbour. We subtract 1 at
// the vertex where that neighbour's path joins the previous neighbour's path, and we subtract 1 at
// i. Summed over the subtree of k, the marks of row i give 1 if the row has an entry in column k,
// and 0 otherwise. The sum of all marks in that subtree is therefore the count of column k.
std::vector<int> column_counts(const Graph& graph, const std::vector<int>& order,
                               const std::vector<int>& parent) {
  const std::vector<int> pivot_of = inverse(order);
  std::vector<int> marks(graph.size(), 0);
  std::vector<int> last_neighbour(graph.size(), kNoParent);
  DisjointSets finished(graph.size());
  for (int k = 0; k < graph.size(); ++k) {
    for (const int neighbour : graph[order[k]]) {
      const int i = pivot_of[neighbour];
      if (i <= k) continue;
      const int before = std::exchange(last_neighbour[i], k);
      ++marks[k];
      --marks[before == kNoParent ? i : finished.root_of(before)];
    }
    if (parent[k] != kNoParent) finished.link(k, parent[k]);
  }
  for (int k = 0; k < graph.size(); ++k) {
    assert(parent[k] == kNoParent ? marks[k] == 0 : marks[k] > 0);
    if (parent[k] != kNoParent) marks[parent[k]] += marks[k];
  }
  return marks;
}

}  // namespace sungpu::symbolic
