// Solves with packed factors that are first copied to shared memory, together with their tables.
// A short list of blocks then waits for memory once, and not for every chunk of the solve. The
// results have the bits of row_solve.cuh. The thread block must be one warp.
#pragma once

#include "batched/cuda/head_tail/solve.cuh"
#include "batched/cuda/list_kernels.cuh"
#include "core/cuda/staging.cuh"

namespace sungpu::cuda {

class StagedSolve {
 public:
  static std::size_t shared_bytes(const PackedTables& tables) {
    return sizeof(double) * staging_size(tables.length<double>()) +
           sizeof(PackedQuad) * quads(tables) + sizeof(int) * (tables.n + tables.chunks);
  }

  // Starts the copies. `space` must be aligned to 16 bytes.
  __device__ StagedSolve(const StoredFactors& stored, std::int64_t block, double* space)
      : tables_(stored.packed),
        factors_(space, static_cast<const double*>(stored.values) + block * length(), length()) {
    auto* terms = reinterpret_cast<PackedQuad*>(space + staging_size(length()));
    int* indices = reinterpret_cast<int*>(terms + quads(tables_));
    move(tables_.terms, terms, quads(tables_));
    move(tables_.pivot_of, indices, tables_.n);
    move(tables_.chunk_start, indices + tables_.n, tables_.chunks);
  }

  // Calls take(i, value) for each unknown of the solution. `work` is as for solve_by_terms().
  template <class Take>
  __device__ void run(const double* side, double* work, const Take& take) const {
    solve_by_terms<FromChip>(
        tables_, factors_.await(), work, [&](int i) { return side[i]; }, take);
  }

 private:
  __host__ __device__ static int quads(const PackedTables& tables) {
    return tables.chunks * (kChunkSteps / PackedQuad::kSteps) * kWarp;
  }
  __device__ int length() const { return tables_.length<double>(); }

  template <class T>
  __device__ static void move(const T*& table, T* to, int count) {
    for (int k = threadIdx.x; k < count; k += kWarp) {
      __pipeline_memcpy_async(to + k, table + k, sizeof(T));
    }
    table = to;
  }

  PackedTables tables_;
  Stage factors_;
};

}  // namespace sungpu::cuda
