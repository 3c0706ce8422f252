#include "symbolic/graph.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <limits>
#include <stdexcept>

#include "symbolic/grouping.hpp"

namespace sungpu::symbolic {
namespace {

void finish_vertex(Graph& graph) {
  if (graph.target.size() > std::numeric_limits<int>::max()) {
    throw std::length_error("the symmetrised pattern of one block has more than 2^31 entries");
  }
  graph.start.push_back(static_cast<int>(graph.target.size()));
}

}  // namespace

Graph transposed(const Graph& graph) {
  assert(std::all_of(graph.target.begin(), graph.target.end(),
                     [&](int j) { return j >= 0 && j < graph.size(); }));
  Graph result;
  group_items(graph.size(), result.start, result.target, [&](const auto& add) {
    for (int i = 0; i < graph.size(); ++i) {
      for (const int j : graph[i]) add(j, i);
    }
  });
  return result;
}

Graph symmetrized(const Graph& graph) {
  const Graph mirror = transposed(graph);
  Graph result;
  for (int i = 0; i < graph.size(); ++i) {
    assert(std::is_sorted(graph[i].begin(), graph[i].end()));
    std::set_union(graph[i].begin(), graph[i].end(), mirror[i].begin(), mirror[i].end(),
                   std::back_inserter(result.target));
    finish_vertex(result);
  }
  return result;
}

Graph permuted(const Graph& graph, const std::vector<int>& order) {
  const std::vector<int> new_index = inverse(order);
  Graph result;
  result.target.reserve(graph.target.size());
  for (const int i : order) {
    for (const int j : graph[i]) result.target.push_back(new_index[j]);
    std::sort(result.target.begin() + result.start.back(), result.target.end());
    finish_vertex(result);
  }
  return result;
}

std::vector<int> inverse(const std::vector<int>& permutation) {
  std::vector<int> result(permutation.size());
  for (int k = 0; k < static_cast<int>(permutation.size()); ++k) result[permutation[k]] = k;
  assert(std::all_of(result.begin(), result.end(),
                     [&](const int& k) { return permutation[k] == &k - result.data(); }));
  return result;
}

std::vector<int> composed(const std::vector<int>& order, std::vector<int> reorder) {
  for (int& k : reorder) k = order[k];
  return reorder;
}

}  // namespace sungpu::symbolic
