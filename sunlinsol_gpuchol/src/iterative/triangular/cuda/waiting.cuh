// What kernels share whose threads wait for each other's results.
//
// Work is numbered so that an item needs only items before it, and thread blocks draw it in that
// order from a counter. The first unfinished item is then always with a thread block that is
// running, however few the GPU has room for, so none can wait for ever.
#pragma once

#include <algorithm>
#include <cassert>
#include <cuda/atomic>

#include "core/cuda/launch.cuh"
#include "core/portability.hpp"

namespace sungpu::cuda {

// Counters and results start with all bits set, so that one memset prepares both.
inline constexpr int kUnset = -1;

inline void unset(const Executor& executor, void* first, std::size_t bytes) {
  const DeviceScope scope(executor.device());
  check(cudaMemsetAsync(first, 0xff, bytes, stream_of(executor)), "fill memory");
}

template <class T>
__device__ ::cuda::atomic_ref<T, ::cuda::thread_scope_device> shared_by_grid(T& word) {
  return ::cuda::atomic_ref<T, ::cuda::thread_scope_device>(word);
}

inline constexpr int kDrawingThreads = 256;

// Calls body(item) for items below `count`, a whole warp to each. A thread block draws one item for
// each of its warps at a time.
template <class Body>
__device__ void draw_in_order(int* counter, int count, const Body& body) {
  assert(blockDim.x == kDrawingThreads);
  __shared__ int drawn[2];
  for (int round = 0;; round ^= 1) {
    if (threadIdx.x == 0) drawn[round] = atomicAdd(counter, kDrawingThreads / kWarp) - kUnset;
    __syncthreads();
    const int first = drawn[round];
    if (first >= count) return;
    const int item = first + threadIdx.x / kWarp;
    if (item < count) body(item);
  }
}

// For draw_in_order: about `warps` warps, but no more than can run at once.
inline Grid drawing_grid(const Executor& executor, std::int64_t warps) {
  const std::int64_t resident = device_attribute(executor, cudaDevAttrMultiProcessorCount) *
                                device_attribute(executor, cudaDevAttrMaxThreadsPerMultiProcessor);
  return {ceil_div<std::int64_t>(std::min(warps * kWarp, resident), kDrawingThreads),
          kDrawingThreads};
}

// For items in `depth` levels: enough warps to load several levels while the first of them is being
// solved, and no more, since those that wait slow the memory that they poll. On an H100, 4 levels
// ahead cost up to 30% more, and from 7 to 24 there is little between them.
inline Grid look_ahead_grid(const Executor& executor, int items, int depth) {
  constexpr std::int64_t kLevelsAhead = 12;
  return drawing_grid(executor,
                      std::min<std::int64_t>(items, kLevelsAhead * ceil_div(items, depth)));
}

}  // namespace sungpu::cuda
