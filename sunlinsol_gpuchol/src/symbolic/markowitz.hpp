// An order for an unsymmetric pattern as it is. On chemistry, that saves up to two thirds of the
// work of an order for A + A^T; and a triangle gets no fill at all.
#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

struct MarkowitzLimits {
  std::int64_t entries;  // of the factors
  std::int64_t updates;  // of the whole elimination; the search itself does as much work
};

// Greedily takes the diagonal pivot that causes the fewest updates (Markowitz, 1957). A pivot that
// causes any must be in the lowest component that is left, so that the block triangular form
// survives. Ties go to the caller's order, so a dense block keeps that.
//
// If it would pass a limit, it returns only its first pivots, which cause no updates.
std::vector<int> markowitz_order(const Graph& graph, const std::vector<int>& component,
                                 MarkowitzLimits limits);

}  // namespace sungpu::symbolic
