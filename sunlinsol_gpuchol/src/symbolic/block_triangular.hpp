// The block triangular form of a pattern (Tarjan, 1972; Duff, 1981). Its diagonal blocks are the
// strongly connected *components* of the graph, and only they need to be eliminated.
#pragma once

#include <optional>
#include <vector>

#include "analysis/graph.hpp"

namespace sungpu::analysis {

// The number of each vertex's component. Every edge leads to the same or a lower number.
std::vector<int> components_of(const Graph& graph);

// The row to put in each place, so that the diagonal is full and no component has more than
// `largest` vertices; nothing if there is no such order.
std::optional<std::vector<int>> rows_for_small_components(const Graph& pattern, int largest);

}  // namespace sungpu::analysis
