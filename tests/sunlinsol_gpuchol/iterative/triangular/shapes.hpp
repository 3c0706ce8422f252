// Matrices whose triangles are awkward in one way each.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "common/system.hpp"

namespace tests {

// Symmetric in pattern and values, with a dominant diagonal. below(i) lists a row's columns under
// i.
template <class Below>
System symmetric_system(int n, const Below& below) {
  std::vector<std::vector<int>> rows(n);
  for (int i = 0; i < n; ++i) {
    rows[i] = below(i);
    for (const int j : rows[i]) rows[j].push_back(i);
  }
  System system{1, n, {0}, {}, {}};
  for (int i = 0; i < n; ++i) {
    for (const int j : rows[i]) {
      const auto longer = static_cast<double>(std::max(rows[i].size(), rows[j].size()));
      system.indices.push_back(j);
      system.values.push_back(std::sin(1.0 + i + j) / longer);
    }
    system.indices.push_back(i);
    system.values.push_back(2 + std::cos(i));
    system.pointers.push_back(static_cast<sunindextype>(system.nnz()));
  }
  return system;
}

inline std::vector<int> from_to(int first, int end) {
  std::vector<int> all;
  for (int k = std::max(first, 0); k < end; ++k) all.push_back(k);
  return all;
}

inline System banded_system(int n, int half_width) {
  return symmetric_system(n, [&](int i) { return from_to(i - half_width, i); });
}

// A row and a column in the middle are full, and so are the last ones.
inline System arrow_system(int n) {
  return symmetric_system(n, [&](int i) {
    if (i == n / 2 || i == n - 1) return from_to(0, i);
    return i > n / 2 ? std::vector{n / 2} : std::vector<int>();
  });
}

// Rows of all lengths, from none to hundreds; some columns repeat.
inline System power_law_system(int n) {
  std::mt19937 random(5);
  return symmetric_system(n, [&](int i) {
    std::vector<int> columns(i == 0 ? 0 : 900 / (1 + random() % 1200));
    for (int& j : columns) j = static_cast<int>(random() % i);
    return columns;
  });
}

}  // namespace tests
