// Relaxed supernodes (Ashcraft and Grimes, 1989): a few stored zeros buy far fewer, wider fronts.
#pragma once

#include <vector>

namespace sungpu::symbolic {

// The stored zeros are at most this share of the entries that the factor needs.
inline constexpr double kZeroBudget = 0.2;

struct Supernodes {
  // The given pivots in a postorder of the supernodes. Larger subtrees go first, so that the small
  // ones lie next to each other and to their parent.
  std::vector<int> order;
  std::vector<int> start;  // of each supernode in that order, then n
};

// Takes an elimination tree, and the length of each pivot's line.
Supernodes amalgamate(const std::vector<int>& parent, const std::vector<int>& line_length);

}  // namespace sungpu::symbolic
