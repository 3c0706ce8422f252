// The CPU's Primitives; iterative/triangular/dependencies.hpp has their contract.
#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "core/cpu/parallel.hpp"
#include "iterative/triangular/dependencies.hpp"

namespace sungpu::cpu {

struct Primitives {
  static constexpr int kValuesPerItem = 4;

  template <class Body>
  void for_each(int count, const Body& body) const {
    parallel_for(count, kValuesPerItem, [&](std::int64_t k) { body(static_cast<int>(k)); });
  }

  template <class Body>
  void for_each_term(const int* start, int rows, int terms, const Body& body) const {
    parallel_for(rows, std::int64_t{kValuesPerItem} * (1 + terms / rows), [&](std::int64_t row) {
      for (int k = start[row]; k < start[row + 1]; ++k) body(static_cast<int>(row), k);
    });
  }

  static int scan(Buffer<int>& counts) {
    std::exclusive_scan(counts.data(), counts.data() + counts.size(), counts.data(), 0);
    return counts.data()[counts.size() - 1];
  }

  // A counting sort.
  void sort(Buffer<int>& keys, Buffer<int>& values, int /*limit*/) const {
    if (keys.size() == 0) return;
    const int* key = keys.data();
    std::vector<int> next(*std::max_element(key, key + keys.size()) + 1, 0);
    for (std::size_t k = 0; k < keys.size(); ++k) ++next[key[k]];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);

    Buffer<int> sorted_keys(executor, keys.size());
    Buffer<int> sorted_values(executor, keys.size());
    for (std::size_t k = 0; k < keys.size(); ++k) {
      const int position = next[key[k]]++;
      sorted_keys.data()[position] = key[k];
      sorted_values.data()[position] = values.data()[k];
    }
    keys = std::move(sorted_keys);
    values = std::move(sorted_values);
  }

  Buffer<int> find_levels(const triangular::Dependencies& graph) const {
    Buffer<int> levels(executor, graph.nodes());
    const int *start = graph.start.data(), *needed = graph.needed.data();
    int* level = levels.data();
    for (int node = 0; node < graph.nodes(); ++node) {
      int deepest = -1;
      for (int k = start[node]; k < start[node + 1]; ++k) {
        assert(needed[k] >= 0 && needed[k] < node);
        assert(k == start[node] || needed[k - 1] < needed[k]);
        deepest = std::max(deepest, level[needed[k]]);
      }
      level[node] = deepest + 1;
    }
    return levels;
  }

  std::shared_ptr<Executor> executor;
};

}  // namespace sungpu::cpu
