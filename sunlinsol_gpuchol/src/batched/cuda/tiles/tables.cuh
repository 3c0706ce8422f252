// What the tile kernels know of a plan. They treat a block as one dense supernode of a size fixed
// at compile time, padded in front, and tables say where each (i, j) of it lies in memory. So
// memory sees only the entries that exist, while registers are indexed by constants alone.
#pragma once

#include "batched/cuda/positions.cuh"

namespace sungpu::cuda {

struct TileTables {
  // The doubles that a block's factors take. In single precision its units follow them, by pivot.
  __host__ __device__ int stride(bool single) const {
    return single ? (factor_entries + n + 1) / 2 : factor_entries;
  }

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
