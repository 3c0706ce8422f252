// Orders an unsymmetric pattern without symmetrising it. On the Jacobians of chemical mechanisms,
// the factorisation then does up to two thirds less work than with an order for A + A^T. A
// triangular matrix gets no fill at all.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

struct MarkowitzLimits {
  std::int64_t entries;  // the most entries that the factors may have
  // The most updates (multiply-adds) that the whole elimination may need. This limit also bounds
  // the work of the search for an order.
  std::int64_t updates;
};

// Greedily takes the diagonal pivot whose elimination causes the fewest updates (Markowitz, 1957).
// `component` comes from components_of() in block_triangular.hpp. A pivot that causes updates is
// taken only from the lowest-numbered component that still has pivots, which preserves the block
// triangular form. Ties go to the lowest index, so a dense block keeps the caller's order.
//
// If the elimination would exceed one of the `limits`, the returned order is incomplete: it holds
// only the leading pivots that cause no updates.
std::vector<int> markowitz_order(const Graph& graph, const std::vector<int>& component,
                                 MarkowitzLimits limits);

}  // namespace sungpu::symbolic
