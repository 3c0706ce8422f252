// The tables with which a kernel solves with packed factors; see packed_layout.hpp.
#pragma once

#include "batched/cuda/packed_layout.hpp"
#include "core/cuda/launch.cuh"

namespace sungpu::cuda {

// A PackedLayout on the device.
struct PackedTables {
  template <class Real>
  __host__ __device__ int length() const {
    return multipliers + (sizeof(Real) == sizeof(float) ? 2 : 1) * n;
  }

  // The doubles of shared memory in which a solve keeps its unknowns, including the partial ones.
  __host__ __device__ int work_values() const { return n + kMostPartials; }

  int n, multipliers, chunks;
  const int* pivot_of;
  const PackedQuad* terms;
  const int* chunk_start;
};

}  // namespace sungpu::cuda
