// Turns measurements into a block's status, when several threads have each measured a part of that
// block. factors/factor_check.hpp defines the measures.
#pragma once

#include <cassert>

#include "core/cuda/launch.cuh"
#include "factors/factor_check.hpp"

namespace sungpu::cuda {

__device__ inline Measures combine(const Measures& a, const Measures& b) {
  return {fmaxf(a.growth, b.growth), fmaxf(a.plain_growth, b.plain_growth),
          a.condition + b.condition, min(a.first_not_positive, b.first_not_positive)};
}

// Combines the measures of each two lanes whose numbers differ in the bit `step`.
__device__ inline Measures with_other_lane(const Measures& own, int step) {
  const auto other = [&](auto value) { return __shfl_xor_sync(kWholeWarp, value, step); };
  return combine(own, {other(own.growth), other(own.plain_growth), other(own.condition),
                       other(own.first_not_positive)});
}

// The functions below work on groups of `Lanes` consecutive threads, which start at multiples of
// `Lanes`. Each thread gets its group's result. A group of more than a warp must be the whole
// thread block. All threads of the thread block must make the call, because the functions contain
// shuffles or barriers.

// The caller must put a barrier between two calls of this function. Both calls use the same shared
// memory, so the second could otherwise overwrite values that the first still reads.
template <int Lanes>
__device__ Measures combine_over_group(Measures own) {
#pragma unroll
  for (int step = (Lanes < kWarp ? Lanes : kWarp) / 2; step > 0; step /= 2) {
    own = with_other_lane(own, step);
  }
  if constexpr (Lanes > kWarp) {
    assert(blockDim.x == Lanes);
    __shared__ __align__(16) char storage[Lanes / kWarp * sizeof(Measures)];
    auto* of_warp = reinterpret_cast<Measures*>(storage);
    if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = own;
    __syncthreads();
    own = of_warp[0];
    for (int warp = 1; warp < Lanes / kWarp; ++warp) own = combine(own, of_warp[warp]);
  }
  return own;
}

template <int Lanes>
__device__ bool all_in_group(bool own) {
  if constexpr (Lanes > kWarp) {
    return __syncthreads_and(own) != 0;
  } else {
    const unsigned group = kWholeWarp >> (kWarp - Lanes) << (threadIdx.x % kWarp / Lanes * Lanes);
    return (__ballot_sync(kWholeWarp, !own) & group) == 0;
  }
}

// Returns the status of the block that this group of threads has factored. `measures` holds every
// measure except the growth of the rows. `bounds` holds cheap upper bounds on that growth; see
// factors/factor_check.hpp. Most blocks are accepted on those bounds alone. For the other blocks
// the group calls measure_growth(), which must add the actual growth to `measures`.
template <int Lanes, class MeasureGrowth, class Judge>
__device__ int judge_factors(const Measures& measures, const Measures& bounds,
                             const MeasureGrowth& measure_growth, const Judge& judge) {
  const bool settled =
      judge(combine_over_group<Lanes>(combine(measures, bounds))) == block_status::kFactored;
  // If a warp holds several groups, they all take part in the same shuffles and barriers. The warp
  // may therefore return early only if the blocks of all its groups are accepted.
  if (Lanes > kWarp ? settled : __all_sync(kWholeWarp, settled)) return block_status::kFactored;
  measure_growth();
  const int by_growth = judge(combine_over_group<Lanes>(measures));
  return settled ? block_status::kFactored : by_growth;
}

__device__ inline void report_status(Report report, std::int64_t block, int result) {
  report.statuses[block] = result;
  if (result != block_status::kFactored) report.flags->failed = 1;
}

}  // namespace sungpu::cuda
