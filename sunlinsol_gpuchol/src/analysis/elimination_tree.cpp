#include "analysis/elimination_tree.hpp"

#include <utility>

namespace sungpu::analysis {

std::vector<int> elimination_tree(const Graph& graph) {
  std::vector<int> parent(graph.size(), kNoParent);
  std::vector<int> shortcut(graph.size(), kNoParent);  // some ancestor, as high as is known
  for (int k = 0; k < graph.size(); ++k) {
    // Pivot k adopts the root of each subtree that it touches.
    for (int i : graph[k]) {
      while (i != kNoParent && i < k) {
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

}  // namespace sungpu::analysis
