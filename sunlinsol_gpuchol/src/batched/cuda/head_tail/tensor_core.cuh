// Products on the tensor cores, by a whole warp: C += A B, with A 8 x 4 and B 4 x 8. Lane 4 i + k
// holds A(i, k), B(k, i), and the pair C(i, 2 k), C(i, 2 k + 1).
#pragma once

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {

struct Sums {
  double &even, &odd;
};

__device__ inline void multiply_add(double a, double b, Sums c) {
#if __CUDA_ARCH__ >= 800
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(c.even), "+d"(c.odd)
               : "d"(a), "d"(b));
#else
  const int even_column = threadIdx.x % 4 * 8;
#pragma unroll 1
  for (int k = 0; k < 4; ++k) {
    const double from_row = __shfl_sync(kWholeWarp, a, k, 4);
    c.even += from_row * __shfl_sync(kWholeWarp, b, even_column + k);
    c.odd += from_row * __shfl_sync(kWholeWarp, b, even_column + 4 + k);
  }
#endif
}

// Computes c0 += a0 b and c1 += a1 b. On Hopper and later GPUs, one instruction computes both
// products in the time of one.
__device__ inline void multiply_add(double a0, double a1, double b, Sums c0, Sums c1) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
      " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(c0.even), "+d"(c0.odd), "+d"(c1.even), "+d"(c1.odd)
      : "d"(a0), "d"(a1), "d"(b));
#else
  multiply_add(a0, b, c0);
  multiply_add(a1, b, c1);
#endif
}

}  // namespace sungpu::cuda
