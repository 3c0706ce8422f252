// The vectors that one solve reads and writes.
#pragma once

#include "core/portability.hpp"

namespace sungpu {

// Up to kMost right-hand sides b, each with its solution x. An x may be the same array as its b.
struct RightHandSides {
  static constexpr int kMost = 8;

  struct Side {
    const double* b;
    double* x;
  };

  const Side* begin() const { return sides; }
  const Side* end() const { return sides + count; }

  // Returns which of `parts` parts of the batch a kernel should take as its k-th.
  SUNGPU_HOST_DEVICE unsigned in_turn(unsigned k, unsigned parts) const {
    return backwards ? parts - 1 - k : k;
  }

  int count = 0;
  Side sides[kMost] = {};  // NOLINT(modernize-avoid-c-arrays): kernels index it

  // Whether to start at the end of the batch, because the cache still holds those blocks' factors.
  // It changes no result, and a kernel may ignore it.
  bool backwards = false;
};

}  // namespace sungpu
