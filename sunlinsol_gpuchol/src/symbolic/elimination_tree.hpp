// The elimination tree (Liu, 1990). Nothing here recurses: a chain may be a million deep.
#pragma once

#include <numeric>
#include <vector>

#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

inline constexpr int kNoParent = -1;

// Pivot k eliminates vertex order[k] of a symmetric graph; parent[k] is the first later pivot that
// depends on it.
std::vector<int> elimination_tree(const Graph& graph, const std::vector<int>& order);

// The vertices with each subtree in one run, its root last. Siblings keep their order.
std::vector<int> postorder(const std::vector<int>& parent);

// How many entries each column of L has below its diagonal, in time nearly linear in the size of
// the graph (Gilbert, Ng and Peyton, 1994). The pivots must be in postorder.
std::vector<int> line_lengths(const Graph& graph, const std::vector<int>& order,
                              const std::vector<int>& parent);

// Parts of a tree, each known by its root.
class DisjointSets {
 public:
  explicit DisjointSets(int size) : above_(size) { std::iota(above_.begin(), above_.end(), 0); }

  void link(int root, int parent) { above_[root] = parent; }

  int root_of(int k) {
    while (above_[k] != k) k = above_[k] = above_[above_[k]];
    return k;
  }

 private:
  std::vector<int> above_;
};

}  // namespace sungpu::symbolic
