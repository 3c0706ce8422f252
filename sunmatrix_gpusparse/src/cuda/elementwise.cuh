// Elementwise kernels, which treat the values of the whole batch as one array.
#pragma once

#include <cassert>
#include <cstdint>

#include "core/cuda/launch.cuh"
#include "matrix/matrix_kernels.hpp"

namespace sungpu::cuda {

inline constexpr int kElementwiseThreads = 256;
inline constexpr int kValuesPerThread = 4;  // loads that a thread has in flight

inline Grid elementwise_grid(std::int64_t count) {
  return {ceil_div<std::int64_t>(count, kElementwiseThreads * kValuesPerThread),
          kElementwiseThreads};
}

// Sets out[k] = compute(k) for this thread's share of the indices below `count`. compute() is
// called with k rising in steps of kElementwiseThreads. All of a thread's loads come before its
// first store, so `out` may be an array that compute() reads.
template <class Compute>
__device__ void compute_values(std::int64_t count, double* out, Compute compute) {
  assert(blockDim.x == kElementwiseThreads);
  const std::int64_t first =
      std::int64_t{blockIdx.x} * kElementwiseThreads * kValuesPerThread + threadIdx.x;
  double result[kValuesPerThread];
#pragma unroll
  for (int d = 0; d < kValuesPerThread; ++d) {
    // An index past the end is clamped, because a branch would keep the loads from overlapping.
    result[d] = compute(min(first + d * kElementwiseThreads, count - 1));
  }
#pragma unroll
  for (int d = 0; d < kValuesPerThread; ++d) {
    if (first + d * kElementwiseThreads < count) out[first + d * kElementwiseThreads] = result[d];
  }
}

static __global__ void __launch_bounds__(kElementwiseThreads)
    copy_values(std::int64_t count, const double* from, double* to) {
  compute_values(count, to, [&](std::int64_t k) { return from[k]; });
}

static __global__ void __launch_bounds__(kElementwiseThreads)
    scale_add_values(std::int64_t count, double c, double* a, const double* b) {
  compute_values(count, a, [&](std::int64_t k) { return c * a[k] + b[k]; });
}

// Computes a = c a + I. `identity` holds 1 or 0 for each of the `slots` stored values of one block,
// according to the value that I has there. A thread finds its first index into `identity` by a
// division, and its later indices by addition, which is cheaper.
static __global__ void __launch_bounds__(kElementwiseThreads)
    scale_add_identity_values(std::int64_t count, double c, double* a, int slots,
                              const std::uint8_t* __restrict__ identity) {
  const int step = kElementwiseThreads % slots;
  int slot = static_cast<int>(
      (std::uint64_t{blockIdx.x} * kElementwiseThreads * kValuesPerThread + threadIdx.x) % slots);
  compute_values(count, a, [&](std::int64_t k) {
    const double one_or_zero = identity[slot] != 0 ? 1.0 : 0.0;
    slot += step;
    if (slot >= slots) slot -= slots;
    return c * a[k] + one_or_zero;
  });
}

// Computes a = c a + B, where B has a different pattern.
// Thread: the stored value with the same index (slot) in every `period`th block. The thread thus
//         has to search only once for the matching entry of B.
static __global__ void __launch_bounds__(kElementwiseThreads)
    scale_add_subset_values(int blocks, int period, double c, PatternView pattern, double* a,
                            MatrixView b) {
  const std::int64_t thread = std::int64_t{blockIdx.x} * kElementwiseThreads + threadIdx.x;
  if (thread >= std::int64_t{period} * pattern.slots) return;
  const int slot = static_cast<int>(thread % pattern.slots);
  const int addend = addend_of(pattern, slot, b.pattern);
  for (std::int64_t block = thread / pattern.slots; block < blocks; block += period) {
    double& value = a[block * pattern.slots + slot];
    value = c * value + (addend < 0 ? 0 : b.value(block, addend));
  }
}

}  // namespace sungpu::cuda
