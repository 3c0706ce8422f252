// The elimination tree (Liu, 1990). No function here is recursive, because a tree may be a million
// levels deep.
#pragma once

#include <numeric>
#include <vector>

#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

inline constexpr int kNoParent = -1;

// Returns the parent of each pivot in the elimination tree of a symmetric graph, where pivot k
// eliminates vertex order[k]. The parent of k is the first later pivot that depends on k.
std::vector<int> elimination_tree(const Graph& graph, const std::vector<int>& order);

// Orders the vertices so that those of each subtree are consecutive, with its root last. Siblings
// keep their order.
std::vector<int> postorder(const std::vector<int>& parent);

// Counts the entries below the diagonal in each column of L, in time nearly linear in the size of
// the graph (Gilbert, Ng and Peyton, 1994). The pivots must be in postorder.
std::vector<int> column_counts(const Graph& graph, const std::vector<int>& order,
                               const std::vector<int>& parent);

// A union-find structure for connected parts of a tree. Each part is identified by its root.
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
