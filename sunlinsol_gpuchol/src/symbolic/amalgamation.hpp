// Merges pivots into relaxed supernodes (Ashcraft and Grimes, 1989): groups of columns of L that
// are padded with zeros until they share one pattern. Each supernode becomes one dense submatrix
// (front) of the multifrontal method, so a few stored zeros give far fewer and wider fronts.
#pragma once

#include <vector>

namespace sungpu::symbolic {

// Merging may add at most this many zeros for each entry that L really needs.
inline constexpr double kZeroBudget = 0.2;

struct Supernodes {
  // The given pivots, rearranged into a postorder of the supernodes. Larger subtrees go first, so
  // that the small subtrees lie next to each other and to their parent.
  std::vector<int> order;
  std::vector<int> start;  // where each supernode starts in `order`, followed by n
};

// `parent` is an elimination tree, and `col_count` holds the number of entries below the diagonal
// in each column of L.
Supernodes amalgamate(const std::vector<int>& parent, const std::vector<int>& col_count);

}  // namespace sungpu::symbolic
