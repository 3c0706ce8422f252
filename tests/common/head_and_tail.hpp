// Test systems with a sparse head and a dense tail.
#pragma once

#include <cstddef>
#include <random>
#include <set>
#include <vector>

#include "common/system.hpp"

namespace tests {

// The pattern resembles a chemical Jacobian's. The last `tail` unknowns form a dense tail, and each
// other unknown is coupled to a few of those and to one neighbour. The diagonal is dominant.
inline System head_and_tail(int blocks, int n, int tail) {
  std::mt19937 random(n);
  std::vector<std::set<int>> rows(n);
  const auto in_tail = [&] { return n - 1 - static_cast<int>(random() % tail); };
  for (int i = 0; i < n - tail; ++i) {
    rows[i].insert({i, i ^ 1, n - 1, in_tail(), in_tail(), in_tail(), in_tail()});
    for (const int row : {n - 1, in_tail(), in_tail(), in_tail()}) rows[row].insert(i);
  }
  System system{blocks, n, {0}, {}, {}};
  for (int i = 0; i < n; ++i) {
    for (int j = n - tail; j < n && i >= n - tail; ++j) rows[i].insert(j);
    system.indices.insert(system.indices.end(), rows[i].begin(), rows[i].end());
    system.pointers.push_back(static_cast<sunindextype>(system.nnz()));
  }
  system.values = random_vector(blocks * system.nnz());
  for (int b = 0; b < blocks; ++b) {
    system.for_each_slot([&](int i, int j, std::size_t k) {
      if (i == j) system.block(b)[k] += 2.0 + static_cast<double>(rows[i].size());
    });
  }
  return system;
}

}  // namespace tests
