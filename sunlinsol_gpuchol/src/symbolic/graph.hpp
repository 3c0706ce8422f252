// The pattern of a square matrix as a directed graph: vertex i has an edge to j for entry (i, j).
#pragma once

#include <vector>

namespace sungpu::symbolic {

// A view of consecutive indices in an array, for use in a range-based for loop.
struct Indices {
  const int* first;
  const int* last;

  const int* begin() const { return first; }
  const int* end() const { return last; }
  int size() const { return static_cast<int>(last - first); }
};

// A graph in CSR form. The targets of each vertex are sorted and distinct.
struct Graph {
  std::vector<int> start{0};
  std::vector<int> target;

  int size() const { return static_cast<int>(start.size()) - 1; }
  Indices operator[](int i) const {
    return {target.data() + start[i], target.data() + start[i + 1]};
  }
  bool operator==(const Graph& other) const {
    return start == other.start && target == other.target;
  }
};

Graph transposed(const Graph& graph);

// Returns the pattern of A + A^T.
Graph symmetrized(const Graph& graph);

// Vertex k of the result is vertex order[k] of the graph.
Graph permuted(const Graph& graph, const std::vector<int>& order);

std::vector<int> inverse(const std::vector<int>& permutation);

// Element k of the result is order[reorder[k]].
std::vector<int> composed(const std::vector<int>& order, std::vector<int> reorder);

}  // namespace sungpu::symbolic
