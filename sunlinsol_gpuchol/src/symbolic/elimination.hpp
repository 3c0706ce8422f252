// The choice between orders for a symmetric graph, by the factors that they would give.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

// An order, postordered, with the shape of its factor.
struct Elimination {
  Elimination(const Graph& graph, const std::vector<int>& given);

  std::vector<int> order, parent, line_length;
  std::int64_t entries;  // below the diagonal
  int height;            // of the tree
};

// Minimum degree or nested dissection.
Elimination best_elimination(const Graph& graph, Target target);

}  // namespace sungpu::symbolic
