// The elimination tree (Liu, 1990). Neither function recurses: a chain may be a million deep.
#pragma once

#include <vector>

#include "analysis/graph.hpp"

namespace sungpu::analysis {

inline constexpr int kNoParent = -1;

// parent[k] is the first later pivot that depends on pivot k. The graph must be symmetric.
std::vector<int> elimination_tree(const Graph& graph);

// The vertices with each subtree in one run, its root last. Siblings keep their order.
std::vector<int> postorder(const std::vector<int>& parent);

}  // namespace sungpu::analysis
