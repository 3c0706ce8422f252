// The tables that describe a symbolic::Plan to the kernels of this folder. These kernels treat a
// block as a dense matrix, padded with leading rows and columns to a size that is fixed at compile
// time. The tables give the position in memory of each (i, j). Memory therefore holds only the
// entries that exist, and the kernels index their registers only by compile-time constants.
#pragma once

#include "batched/cuda/positions.cuh"

namespace sungpu::cuda {

struct TileTables {
  // Returns how many doubles a block's factors take. In single precision, the count includes the n
  // scale factors of factors/single_precision.hpp, which are stored after the factors in pivot
  // order.
  __host__ __device__ int stride(bool single) const {
    return single ? (factor_entries + n + 1) / 2 : factor_entries;
  }

  int n;
  int factor_entries;
  const int* order;

  // The two tables of the factorisation are indexed [row of the lane's tile][lane]. An element
  // holds one index for each column of the tile; see batched/cuda/lane_tile.cuh.
  const Positions* source;       // each entry's index in the block's stored values
  const Positions* destination;  // each entry's position in the factors

  // The entries that the caller's pattern lists more than once, and whose values must be added up.
  int repeated_count;
  const int* repeated;

  // The solve's table holds positions in the factors. It is indexed [lane's row][chunk of eight
  // columns][lane].
  const Positions* row;
};

}  // namespace sungpu::cuda
