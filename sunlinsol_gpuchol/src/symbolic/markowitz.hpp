// Orders an unsymmetric pattern without symmetrising it. On chemistry, that saves up to two thirds
// of the work of an order for A + A^T, and a triangle gets no fill at all.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

struct MarkowitzLimits {
  std::int64_t entries;  // the most entries that the factors may have
  std::int64_t updates;  // the most updates in all, which also bounds the search's work
};

// Greedily takes the diagonal pivot that causes the fewest updates (Markowitz, 1957). A pivot that
// causes any must be in the lowest component that is left, which preserves the block triangular
// form. Ties go to the lowest index, so a dense block keeps the caller's order.
//
// If the elimination would exceed a limit, the result is incomplete. It then holds only the leading
// pivots that cause no updates.
std::vector<int> markowitz_order(const Graph& graph, const std::vector<int>& component,
                                 MarkowitzLimits limits);

}  // namespace sungpu::symbolic
