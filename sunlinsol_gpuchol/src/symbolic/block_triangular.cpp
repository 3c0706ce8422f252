// SuiteSparse's BTF expects a matrix by columns, so it sees our graphs transposed. It does not
// write to its two input arrays, which makes the const_casts below safe.
#include "symbolic/block_triangular.hpp"

#include <btf.h>

#include <algorithm>
#include <cstddef>

namespace sungpu::symbolic {
namespace {

// Drops the entries that no order of the rows can put on a diagonal without gaps. It applies one
// rule repeatedly: a row with one entry must be paired with that entry's column, which no other row
// can then use. The rule pairs all rows of a permuted triangular matrix in one pass, whereas BTF's
// search would take thousands of passes.
Graph without_ruled_out_entries(const Graph& graph) {
  constexpr int kFree = -1;
  const Graph columns = transposed(graph);
  std::vector<int> row_of(graph.size(), kFree), choices(graph.size()), forced;
  for (int i = 0; i < graph.size(); ++i) {
    choices[i] = graph[i].size();
    if (choices[i] == 1) forced.push_back(i);
  }
  while (!forced.empty()) {
    const int row = forced.back();
    forced.pop_back();
    const int* column = std::find_if(graph[row].begin(), graph[row].end(),
                                     [&](int j) { return row_of[j] == kFree; });
    if (column == graph[row].end()) continue;
    row_of[*column] = row;
    for (const int other : columns[*column]) {
      if (--choices[other] == 1) forced.push_back(other);
    }
  }

  return with_edges_kept(graph, [&](int i, int j) { return row_of[j] == kFree || row_of[j] == i; });
}

}  // namespace

std::vector<int> components_of(const Graph& graph) {
  const int n = graph.size();
  std::vector<int> order(n), start(n + 1), work(std::size_t{4} * n), component(n);
  const int count =
      btf_strongcomp(n, const_cast<int*>(graph.start.data()), const_cast<int*>(graph.target.data()),
                     nullptr, order.data(), start.data(), work.data());
  for (int c = 0; c < count; ++c) {
    for (int k = start[c]; k < start[c + 1]; ++k) component[order[k]] = c;
  }
  return component;
}

std::optional<std::vector<int>> rows_for_small_components(const Graph& pattern, int largest) {
  const Graph graph =
      transposed(without_ruled_out_entries(transposed(without_ruled_out_entries(pattern))));
  constexpr double kMostPasses = 50;  // the limit on BTF's search, in passes over the entries
  const int n = graph.size();
  std::vector<int> columns(n), rows(n), start(n + 1), work(std::size_t{5} * n);
  double work_done = 0;
  int paired = 0;
  const int count = btf_order(n, const_cast<int*>(graph.start.data()),
                              const_cast<int*>(graph.target.data()), kMostPasses, &work_done,
                              columns.data(), rows.data(), start.data(), &paired, work.data());
  if (paired < n) return std::nullopt;
  for (int c = 0; c < count; ++c) {
    if (start[c + 1] - start[c] > largest) return std::nullopt;
  }
  return composed(rows, inverse(columns));
}

}  // namespace sungpu::symbolic
