// Tools for kernels whose threads wait for each other's results.
//
// Work is numbered so that an item depends only on earlier items, and thread blocks *draw* items in
// that order from a counter. The first unfinished item then always belongs to a thread block that
// is running, however few thread blocks the GPU can run at once. There can thus be no deadlock.
#pragma once

#include <algorithm>
#include <cassert>
#include <cuda/atomic>

#include "core/cuda/launch.cuh"
#include "core/portability.hpp"

namespace sungpu::cuda {

// Counters and results start with all bits set, so that a single memset can prepare an array that
// holds results and counters.
inline constexpr int kUnset = -1;

inline void unset(const Executor& executor, void* first, std::size_t bytes) {
  const DeviceScope scope(executor.device());
  check(cudaMemsetAsync(first, 0xff, bytes, stream_of(executor)), "fill memory");
}

template <class T>
__device__ ::cuda::atomic_ref<T, ::cuda::thread_scope_device> shared_by_grid(T& word) {
  return ::cuda::atomic_ref<T, ::cuda::thread_scope_device>(word);
}

// A double can be its own signal: it has all bits set until it is *published*. Passing it to
// another warp thus takes one store and one load, and no fence.
__device__ inline double unset_value() { return __hiloint2double(kUnset, kUnset); }
__device__ inline bool is_unset(double x) { return __double2hiint(x) == kUnset; }

// A double with all bits set is a NaN, which a computation could also produce. A warp would mistake
// that result for one that is missing, and wait forever. This function gives a different NaN.
__device__ inline double storable(double x) {
  return is_unset(x) ? __hiloint2double(INT32_MAX, 0) : x;
}

__device__ inline void publish(double* to, double x) {
  asm volatile("st.relaxed.gpu.global.f64 [%0], %1;" ::"l"(to), "d"(storable(x)) : "memory");
}

// Loads *from into x if x still has all bits set. This is written in PTX because, with atomic_ref,
// the compiler branches around each load, which slows a solve by up to 40%.
__device__ inline void load_if_unset(double& x, const double* from) {
  asm volatile(
      "{ .reg .pred unset; .reg .b32 low, high;\n"
      "mov.b64 {low, high}, %0;\n"
      "setp.eq.s32 unset, high, -1;\n"
      "@unset ld.relaxed.gpu.global.f64 %0, [%1]; }"
      : "+d"(x)
      : "l"(from)
      : "memory");
}

// Waits until a value has been published, and returns it. The lanes of a warp should pass the same
// address; see await().
__device__ inline double receive(const double* from) {
  double x = unset_value();
  do {
    load_if_unset(x, from);
  } while (is_unset(x));
  return x;
}

// A lane's share of the values that a warp is receiving. Its first load starts at once, so other
// work can hide that load. A null address stands for the value 0.
struct Arrival {
  __device__ explicit Arrival(const double* from)
      : from(from), value(from != nullptr ? unset_value() : 0) {
    load_if_unset(value, from);
  }

  const double* from;
  double value;
};

// Waits until all lanes of the warp have their values. The lanes must leave the loop together. If
// each left by itself, they could stay apart for the rest of the kernel, even across __syncwarp(),
// and would then issue each instruction several times.
template <class... Arrivals>
__device__ void await(Arrivals&... arrivals) {
  while (__any_sync(kWholeWarp, (is_unset(arrivals.value) | ...))) {
    (load_if_unset(arrivals.value, arrivals.from), ...);
  }
}

inline constexpr int kDrawingThreads = 256;

// Calls body(item) for all items below `count`, with a whole warp for each item. Each time that a
// thread block draws from the counter, it takes one item for each of its warps.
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

// Returns a grid for draw_in_order with about `warps` warps, but no more than can run at once.
inline Grid drawing_grid(const Executor& executor, std::int64_t warps) {
  const std::int64_t resident = device_attribute(executor, cudaDevAttrMultiProcessorCount) *
                                device_attribute(executor, cudaDevAttrMaxThreadsPerMultiProcessor);
  return {ceil_div<std::int64_t>(std::min(warps * kWarp, resident), kDrawingThreads),
          kDrawingThreads};
}

// Returns a grid for `items` items that form `depth` levels, where each level must wait for the
// previous one. The grid has enough warps to load kLevelsAhead levels while one level is being
// solved. More warps would do harm, because waiting warps slow down the memory that they poll. On
// an H100, loading 4 levels ahead is up to 30% slower than loading 12, and anything from 7 to 24
// levels performs about the same.
inline Grid look_ahead_grid(const Executor& executor, int items, int depth) {
  constexpr std::int64_t kLevelsAhead = 12;
  return drawing_grid(executor,
                      std::min<std::int64_t>(items, kLevelsAhead * ceil_div(items, depth)));
}

}  // namespace sungpu::cuda
