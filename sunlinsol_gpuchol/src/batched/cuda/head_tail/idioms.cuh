// Functions that keep the inner loops of this folder's kernels free of branches and of waits for
// memory. These kernels run too few warps at once to hide the cost of a branch or a wait.
#pragma once

#include "core/cuda/staging.cuh"

namespace sungpu::cuda {

// Calls use(load(k)) for k = first, first + stride, ... below `end`, in order. The next Ring - 1
// loads are already under way during each call of use().
template <int Ring, class Load, class Use>
__device__ void loading_ahead(int first, int end, int stride, const Load& load, const Use& use) {
  decltype(load(0)) ring[Ring];
#pragma unroll
  for (int j = 0; j < Ring - 1; ++j) {
    if (first + j * stride < end) ring[j] = load(first + j * stride);
  }
#pragma unroll 1
  for (int k = first; k < end;) {
#pragma unroll
    for (int j = 0; j < Ring; ++j, k += stride) {
      if (k >= end) break;
      if (k + (Ring - 1) * stride < end)
        ring[(j + Ring - 1) % Ring] = load(k + (Ring - 1) * stride);
      use(ring[j]);
    }
  }
}

// The next two functions access shared memory with predicated instructions. The compiler would turn
// an ordinary `if` into a branch, and move the surrounding arithmetic into that branch.
__device__ inline double load_shared_if(bool wanted, const double* address) {
  double value = 0;
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.shared.f64 %0, [%1]; }"
               : "+d"(value)
               : "r"(shared_address(address)), "r"(int{wanted})
               : "memory");
  return value;
}

__device__ inline void store_shared_if(bool wanted, double* address, double value) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.shared.f64 [%1], %0; }" ::"d"(value),
               "r"(shared_address(address)), "r"(int{wanted})
               : "memory");
}

}  // namespace sungpu::cuda
