// Fill-reducing orders. Each returns the vertices in the order of their elimination.
#pragma once

#include <vector>

#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

// Approximate minimum degree on A + A^T (Amestoy, Davis and Duff, 1996).
std::vector<int> minimum_degree_order(const Graph& graph);

// Nested dissection (George, 1973). The graph must be symmetric.
std::vector<int> nested_dissection_order(const Graph& graph);

}  // namespace sungpu::symbolic
