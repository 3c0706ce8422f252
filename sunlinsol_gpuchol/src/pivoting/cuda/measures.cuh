// Combining what the threads of one block have measured of it.
#pragma once

#include "pivoting/factor_check.hpp"
#include "runtime/cuda.cuh"

namespace sungpu::cuda {

__device__ inline Measures combine(const Measures& a, const Measures& b) {
  return {fmaxf(a.growth, b.growth), fmaxf(a.plain_growth, b.plain_growth),
          a.condition + b.condition, min(a.first_not_positive, b.first_not_positive)};
}

// The measures of each aligned group of Lanes threads, in its first. A group of more than a warp
// must be the thread block. All threads of the thread block make the call.
template <int Lanes>
__device__ Measures combine_over_group(Measures own) {
#pragma unroll
  for (int step = (Lanes < kWarp ? Lanes : kWarp) / 2; step > 0; step /= 2) {
    const auto other = [&](auto value) { return __shfl_xor_sync(kWholeWarp, value, step); };
    own = combine(own, {other(own.growth), other(own.plain_growth), other(own.condition),
                        other(own.first_not_positive)});
  }
  if constexpr (Lanes > kWarp) {
    __shared__ __align__(16) char storage[Lanes / kWarp * sizeof(Measures)];
    auto* of_warp = reinterpret_cast<Measures*>(storage);
    if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = own;
    __syncthreads();
    if (threadIdx.x == 0) {
      for (int warp = 1; warp < Lanes / kWarp; ++warp) own = combine(own, of_warp[warp]);
    }
  }
  return own;
}

__device__ inline void report_verdict(Report report, std::int64_t block, int result) {
  report.verdicts[block] = result;
  if (result != verdict::kFactored) report.alarms->failed = 1;
}

}  // namespace sungpu::cuda
