// Fill-reducing orders. Each returns the vertices in the order of their elimination.
#pragma once

#include <vector>

#include "analysis/graph.hpp"

namespace sungpu::analysis {

// Greedily takes the diagonal pivot that causes the fewest updates (Markowitz, 1957). It sees the
// unsymmetric pattern, which on chemistry saves up to two thirds of the work of an order for
// A + A^T. It keeps n^2 bits, so it is for small blocks.
std::vector<int> markowitz_order(const Graph& graph);

// Approximate minimum degree on A + A^T (Amestoy, Davis and Duff, 1996).
std::vector<int> minimum_degree_order(const Graph& graph);

// Multilevel nested dissection (Karypis and Kumar, 1998). The graph must be symmetric.
std::vector<int> nested_dissection_order(const Graph& graph);

}  // namespace sungpu::analysis
