#include "symbolic/elimination_tree.hpp"

#include <utility>

namespace sungpu::symbolic {

std::vector<int> elimination_tree(const Graph& graph, const std::vector<int>& order) {
  const std::vector<int> pivot_of = inverse(order);
  std::vector<int> parent(graph.size(), kNoParent);
  std::vector<int> shortcut(graph.size(), kNoParent);  // some ancestor, as high as is known
  for (int k = 0; k < graph.size(); ++k) {
    // Pivot k adopts the root of each subtree that it touches.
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

// A parent follows its children, so one pass up sizes the subtrees and one pass down places them,
// each at the end of the room that its parent has left.
std::vector<int> postorder(const std::vector<int>& parent) {
  const int n = static_cast<int>(parent.size());
  std::vector<int> subtree_size(n, 1);
  for (int k = 0; k < n; ++k) {
    if (parent[k] != kNoParent) subtree_size[parent[k]] += subtree_size[k];
  }
  std::vector<int> order(n);
  std::vector<int> room_end(n);
  int forest_end = n;
  for (int k = n - 1; k >= 0; --k) {
    int& end = parent[k] == kNoParent ? forest_end : room_end[parent[k]];
    room_end[k] = end - 1;
    order[end - 1] = k;
    end -= subtree_size[k];
  }
  return order;
}

// Row i of L holds the pivots on the tree's paths up to i from its earlier neighbours. Mark each
// neighbour with +1, the place where its path joins that of the neighbour before it with -1, and i
// with -1: the marks within the subtree of k then add up to whether the row holds k.
std::vector<int> line_lengths(const Graph& graph, const std::vector<int>& order,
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
    if (parent[k] != kNoParent) marks[parent[k]] += marks[k];
  }
  return marks;
}

}  // namespace sungpu::symbolic
