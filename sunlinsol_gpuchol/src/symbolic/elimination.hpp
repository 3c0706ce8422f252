// Chooses between orders for a symmetric graph, by comparing the factors that they would give.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

// The given order, rearranged into a postorder of its elimination tree, with the shape of its
// factor L.
struct Elimination {
  Elimination(const Graph& graph, const std::vector<int>& given);

  std::vector<int> order, parent, col_count;
  std::int64_t entries;  // of L, below the diagonal
  int height;            // of the elimination tree
};

// Returns the better of the minimum-degree order and the nested-dissection order.
Elimination best_elimination(const Graph& graph, Target target);

}  // namespace sungpu::symbolic
