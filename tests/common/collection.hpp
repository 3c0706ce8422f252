// Matrix Market files as test systems.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "common/system.hpp"
#include "mtxsolve/matrix_market.hpp"

namespace tests {

// Block b has its diagonal raised by b percent, and the rest lowered by a tenth of that.
inline System batch_from(mtxsolve::Triplets a, int blocks) {
  std::stable_sort(a.entries.begin(), a.entries.end(),
                   [](const auto& x, const auto& y) { return x.row < y.row; });
  System system{blocks, a.rows, std::vector<sunindextype>(a.rows + 1), {}, {}};
  for (const auto& entry : a.entries) {
    ++system.pointers[entry.row + 1];
    system.indices.push_back(entry.column);
  }
  std::partial_sum(system.pointers.begin(), system.pointers.end(), system.pointers.begin());
  for (int b = 0; b < blocks; ++b) {
    for (const auto& [i, j, value] : a.entries) {
      system.values.push_back(value * (i == j ? 1 + 0.01 * b : 1 - 0.001 * b));
    }
  }
  return system;
}

inline System batch_from(const std::string& path, int blocks) {
  return batch_from(mtxsolve::read_matrix_market(path), blocks);
}

}  // namespace tests
