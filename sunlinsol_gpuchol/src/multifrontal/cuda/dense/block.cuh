// One dense block and its factors, as the kernels of this folder see them.
//
// L and U are stored alike, and are computed by the same code. A *half* is either of them: the
// lower one for the block itself, and the upper one for its transpose. A *line* is a row of the
// lower half, or a column of the upper one. All indices count pivots.
#pragma once

#include <cstdint>

#include "core/cuda/launch.cuh"
#include "matrix/pattern.hpp"
#include "multifrontal/cuda/trapezoid.cuh"

namespace sungpu::cuda::dense {

enum Half { kLower, kUpper };

inline constexpr int kNoSlot = -1;

struct DenseTables {
  int n, factor_entries, upper_shift;
  const int* slots;  // that of entry j of a half's line i is at (half * n + j) * n + i
  const int* order;
};

class Block {
 public:
  // Selects the block of the calling thread block.
  __device__ Block(const DenseTables& tables, const MatrixView& a, double* all_factors)
      : tables_(tables),
        a_(a),
        values_(a.block_values(blockIdx.x)),
        factors_(all_factors + std::int64_t{blockIdx.x} * tables.factor_entries) {}

  __device__ int n() const { return tables_.n; }
  __device__ bool symmetric() const { return tables_.upper_shift == 0; }

  // Returns entry j of the matrix's line i. Lines should go to neighbouring threads.
  __device__ double entry(Half half, int i, int j) const {
    const int slot = __ldg(tables_.slots + (half * n() + j) * n() + i);
    return a_.scale * (slot == kNoSlot ? 0 : __ldg(values_ + slot)) + (i == j ? a_.shift : 0);
  }

  __device__ double& inverse(int pivot) const { return factors_[pivot]; }
  __device__ Trapezoid<double, int> factors(Half half) const {
    return {factors_ + n() + half * tables_.upper_shift, n()};
  }

 private:
  const DenseTables& tables_;
  const MatrixView& a_;
  const double* values_;
  double* factors_;
};

}  // namespace sungpu::cuda::dense
