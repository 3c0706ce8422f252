// Merges pivots into relaxed supernodes (Ashcraft and Grimes, 1989). Storing a few zeros gives far
// fewer and wider fronts.
#pragma once

#include <vector>

namespace sungpu::symbolic {

// The stored zeros are at most this share of the entries that the factor needs.
inline constexpr double kZeroBudget = 0.2;

struct Supernodes {
  // The given pivots, rearranged into a postorder of the supernodes. Larger subtrees go first, so
  // that the small ones lie next to each other and to their parent.
  std::vector<int> order;
  std::vector<int> start;  // where each supernode starts in `order`, followed by n
};

// Takes an elimination tree, and the number of entries below the diagonal in each column of L.
Supernodes amalgamate(const std::vector<int>& parent, const std::vector<int>& col_count);

}  // namespace sungpu::symbolic
