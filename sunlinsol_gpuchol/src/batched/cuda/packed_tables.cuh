// The tables with which a kernel reads and writes packed factors; see packed_layout.hpp.
#pragma once

#include "batched/cuda/packed_layout.hpp"
#include "batched/cuda/positions.cuh"
#include "core/buffer.hpp"

namespace sungpu::cuda {

// A PackedLayout on the device.
struct PackedTables {
  void build(const symbolic::Plan& plan, TableUpload& upload);

  template <class Real>
  __host__ __device__ int length() const {
    return multipliers + (sizeof(Real) == sizeof(float) ? 2 : 1) * n;
  }

  int n, multipliers, chunks;
  const int* pivot_of;
  const PackedQuad* terms;
  const int* chunk_start;
  const PositionsOf<std::uint32_t>* origin;  // arranged by in_runs()
  const Positions* row;                      // arranged by in_runs()
};

}  // namespace sungpu::cuda
