// The shape of a batch: its number of blocks, their size, and where a vector holds their unknowns.
#pragma once

#include <cstdint>

#include "core/portability.hpp"

namespace sungpu {

struct Unknown {
  int block, i;
};

struct BatchShape {
  int blocks = 0;
  int n = 0;
  bool unknown_major = false;

  SUNGPU_HOST_DEVICE std::int64_t length() const { return std::int64_t{blocks} * n; }

  // The index in a vector of unknown i of a block.
  SUNGPU_HOST_DEVICE std::int64_t at(std::int64_t block, int i) const {
    return unknown_major ? std::int64_t{i} * blocks + block : block * n + i;
  }

  // The distance in a vector between consecutive unknowns of one block.
  SUNGPU_HOST_DEVICE int stride() const { return unknown_major ? blocks : 1; }

  // The inverse of at(): returns the block and the unknown that an index in a vector belongs to.
  // For a rectangular matrix, `index` may be a column index of n or more. That is harmless, because
  // such a matrix has only one block.
  Unknown unknown_at(std::int64_t index) const {
    if (blocks == 1) return {0, static_cast<int>(index)};
    const int period = unknown_major ? blocks : n;
    const auto major = static_cast<int>(index / period);
    const auto minor = static_cast<int>(index % period);
    return unknown_major ? Unknown{minor, major} : Unknown{major, minor};
  }
};

}  // namespace sungpu
