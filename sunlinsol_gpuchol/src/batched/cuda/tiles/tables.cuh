// The tables that describe a plan to the tile kernels. These kernels treat a block as one dense
// supernode, padded in front to a size that is fixed at compile time. The tables give the position
// in memory of each (i, j). Memory therefore holds only the entries that exist, while registers are
// indexed by constants alone.
#pragma once

#include "batched/cuda/positions.cuh"

namespace sungpu::cuda {

struct TileTables {
  // Returns how many doubles a block's factors take. In single precision, the count includes the
  // units, which follow the factors in pivot order.
  __host__ __device__ int stride(bool single) const {
    return single ? (factor_entries + n + 1) / 2 : factor_entries;
  }

  int n;
  int factor_entries;
  const int* order;

  // The factorisation's tables are indexed [row of the lane's tile][lane]. An element covers the
  // columns of the tile.
  const Positions* source;       // each entry's slot in the matrix
  const Positions* destination;  // each entry's position in the factors

  // The entries of the pattern that have several slots.
  int repeated_count;
  const int* repeated;

  // The solve's table holds positions in the factors. It is indexed [lane's row][chunk of eight
  // columns][lane].
  const Positions* row;
};

}  // namespace sungpu::cuda
