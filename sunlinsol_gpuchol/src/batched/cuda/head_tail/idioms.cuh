// What keeps these kernels' inner loops free of branches and stalls. They have too few warps to
// hide either.
#pragma once

#include "core/cuda/staging.cuh"

namespace sungpu::cuda {

// use(load(k)) for k = first, first + stride, ... below `end`, in order, with Ring - 1 loads under
// way during each use.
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

// Predicated accesses to shared memory. Of an `if`, the compiler makes a branch, and moves the
// arithmetic into it.
__device__ inline double load_shared_if(bool wanted, const double* place) {
  double value = 0;
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.shared.f64 %0, [%1]; }"
               : "+d"(value)
               : "r"(shared_address(place)), "r"(int{wanted})
               : "memory");
  return value;
}

__device__ inline void store_shared_if(bool wanted, double* place, double value) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.shared.f64 [%1], %0; }" ::"d"(value),
               "r"(shared_address(place)), "r"(int{wanted})
               : "memory");
}

}  // namespace sungpu::cuda
