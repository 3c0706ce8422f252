// Chooses the values of a parameter sweep, and a sample of its members.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace support {

inline std::vector<double> geometric_sweep(double first, double last, int count) {
  std::vector<double> values(count, first);
  for (int k = 1; k < count; ++k) values[k] *= std::pow(last / first, k / (count - 1.0));
  return values;
}

// Returns up to `most` indices below `count`, evenly spread from the first to the last.
inline std::vector<std::size_t> spread(std::size_t count, std::size_t most) {
  std::vector<std::size_t> indices(std::min(count, most), 0);
  for (std::size_t k = 1; k < indices.size(); ++k) {
    indices[k] = k * (count - 1) / (indices.size() - 1);
  }
  return indices;
}

}  // namespace support
