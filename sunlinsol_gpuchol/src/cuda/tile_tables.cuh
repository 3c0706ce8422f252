// What the on-chip kernels know of a plan. They treat a block as one dense supernode of a size
// fixed at compile time, padded in front, and tables say where each (i, j) of it lies in memory. So
// memory sees only the entries that exist, while registers are indexed by constants alone.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace sungpu::cuda {

// Eight places within a block, which a lane fetches in one load.
struct alignas(16) Places {
  static constexpr int kCount = 8;
  static constexpr unsigned kNone = 0xffff;

  std::uint32_t pairs[kCount / 2];

  __host__ __device__ unsigned operator[](int k) const {
    return pairs[k / 2] >> (k % 2 * 16) & kNone;
  }
};

// Not through the read-only path, whose loads the compiler may sink past a barrier to their uses:
// these are meant to overlap the wait for the staged values.
__device__ inline Places fetch(const Places* places) {
  const uint4 words = __ldca(reinterpret_cast<const uint4*>(places));
  return {{words.x, words.y, words.z, words.w}};
}

struct TileTables {
  int n;
  int factor_entries;
  const int* order;

  // For the factorisation: [row of the lane's tile][lane], over the columns of the tile.
  const Places* source;       // among the matrix's slots
  const Places* destination;  // among the factors

  // The entries of the pattern that have several slots.
  int repeated_count;
  const int* repeated;

  // For the solve: [the lane's row][chunk of columns][lane], among the factors.
  const Places* row;
};

}  // namespace sungpu::cuda
