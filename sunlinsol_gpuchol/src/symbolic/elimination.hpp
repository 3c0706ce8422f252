// Chooses between orders for a symmetric graph, by comparing the factors that they would give.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/plan.hpp"

namespace sungpu::symbolic {

// The cost of writing one entry of the factors to memory and reading it back. Costs are in units of
// one multiply-add in a dense front.
inline constexpr double kCostOfEntry = 32;

// Holds the given order, rearranged into a postorder of its elimination tree. For each pivot it
// also holds the parent in that tree, and the number of entries below the diagonal in L's column.
struct Elimination {
  Elimination(const Graph& graph, const std::vector<int>& given);

  // Estimates the time of one multifrontal factorisation.
  double cost() const;

  std::vector<int> order, parent, col_count;
  std::int64_t entries;  // of L, below the diagonal
  int height;            // of the elimination tree
};

// Returns the better of the minimum-degree order and the nested-dissection order. That is the one
// with less fill, except that a GPU accepts more fill to avoid a very tall elimination tree. A
// run that is too short to repay the dissection gets minimum degree.
Elimination best_elimination(const Graph& graph, Target target);

}  // namespace sungpu::symbolic
