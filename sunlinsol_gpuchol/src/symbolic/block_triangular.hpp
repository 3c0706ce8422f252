// The block triangular form of a pattern (Tarjan, 1972; Duff, 1981). Its diagonal blocks are the
// strongly connected *components* of the graph, and only they need to be eliminated.
#pragma once

#include <optional>
#include <vector>

#include "symbolic/graph.hpp"

namespace sungpu::symbolic {

// Returns the graph with only those edges (i, j) for which keeps(i, j) holds.
template <class Keeps>
Graph with_edges_kept(const Graph& graph, const Keeps& keeps) {
  Graph result;
  for (int i = 0; i < graph.size(); ++i) {
    for (const int j : graph[i]) {
      if (keeps(i, j)) result.target.push_back(j);
    }
    result.start.push_back(static_cast<int>(result.target.size()));
  }
  return result;
}

// Returns the number of each vertex's component. Every edge leads to a component with the same or a
// lower number.
std::vector<int> components_of(const Graph& graph);

// Finds an order of the rows that puts an entry of the pattern at every diagonal position, and that
// leaves no component with more than `largest` vertices. Element i of the result is the row that
// becomes row i. The result is empty if no such order is found.
std::optional<std::vector<int>> rows_for_small_components(const Graph& pattern, int largest);

}  // namespace sungpu::symbolic
