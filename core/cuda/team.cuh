// The GPU's *teams*: sets of threads that work together on one block or one cell. core/team.hpp has
// the contract of each function.
#pragma once

#include <cstdint>

#include "core/cuda/launch.cuh"
#include "core/team.hpp"

namespace sungpu::cuda {

// Returns the best of the candidates of each aligned group of `lanes` lanes; see sum_over_lanes().
__device__ inline Candidate best_of_lanes(Candidate own, int lanes, unsigned mask = kWholeWarp) {
  for (int step = lanes / 2; step > 0; step /= 2) {
    own = own.against(
        {__shfl_xor_sync(mask, own.value, step), __shfl_xor_sync(mask, own.index, step)});
  }
  return own;
}

// A team that is one row of a thread block whose width is a power of two, and at most a warp. The
// rows of a warp may take different branches.
struct Row {
  using Group = Row;

  __device__ static int lanes() { return static_cast<int>(blockDim.x); }
  __device__ static unsigned mask() {
    return kWholeWarp >> (kWarp - blockDim.x) << (threadIdx.y * blockDim.x % kWarp);
  }

  template <class Visit>
  __device__ static void for_each(int begin, int end, const Visit& visit) {
#pragma unroll 1
    for (int k = begin + static_cast<int>(threadIdx.x); k < end; k += lanes()) visit(k);
  }
  template <class Visit>
  __device__ static void for_each_by_group(int begin, int end, const Visit& visit) {
    OneThread::for_each(begin, end, visit);
  }
  template <class Visit>
  __device__ static void for_each_by_lane(int begin, int end, const Visit& visit) {
    for_each(begin, end, visit);
  }

  __device__ static void sync() { __syncwarp(mask()); }
  __device__ static bool leads() { return threadIdx.x == 0; }
  __device__ static bool leads_group() { return leads(); }

  template <class T>
  __device__ static T from_lane(T value, int lane) {
    return __shfl_sync(mask(), value, lane, lanes());
  }

  template <class T>
  __device__ static T sum_over_group(T value) {
    return sum_over_lanes(value, lanes(), mask());
  }

  __device__ static std::uint64_t total(std::uint64_t own) {
    sync();
    return sum_over_group(own);
  }

  __device__ static Candidate best(Candidate own) {
    sync();
    return best_of_lanes(own, lanes(), mask());
  }
};

// A team that is one warp of a thread block.
struct Warp {
  template <class Visit>
  __device__ static void for_each(int begin, int end, const Visit& visit) {
#pragma unroll 1
    for (int k = begin + static_cast<int>(threadIdx.x % kWarp); k < end; k += kWarp) visit(k);
  }

  __device__ static void sync() { __syncwarp(); }
  __device__ static bool leads() { return threadIdx.x % kWarp == 0; }

  // From Ampere on, three reductions of integers replace the five rounds of shuffles. They
  // compare the two halves of an integer that is ordered as the values are, and then the indices.
  __device__ static Candidate best(Candidate own) {
    sync();
#if __CUDA_ARCH__ >= 800
    const auto ordered = [](long long bits) { return bits ^ (bits >> 63 & INT64_MAX); };
    const long long key = ordered(__double_as_longlong(own.value + 0.0));  // -0 becomes 0
    const int upper = __reduce_max_sync(kWholeWarp, static_cast<int>(key >> 32));
    const unsigned lower =
        __reduce_max_sync(kWholeWarp, key >> 32 == upper ? static_cast<unsigned>(key) : 0);
    const long long most = upper * 0x100000000LL + lower;
    return {__longlong_as_double(ordered(most)),
            __reduce_min_sync(kWholeWarp, key == most ? own.index : INT32_MAX)};
#else
    return best_of_lanes(own, kWarp);
#endif
  }
};

// A team that is a whole thread block. The thread block must consist of whole warps. Its loops are
// not unrolled: most have one or two turns, and the division by which an unrolled loop finds its
// length would take longer than those.
struct ThreadBlock {
  using Group = Warp;
  static constexpr int kMostThreads = 256;

  template <class Visit>
  __device__ static void stride(int first, int end, int step, const Visit& visit) {
#pragma unroll 1
    for (int k = first; k < end; k += step) visit(k);
  }
  template <class Visit>
  __device__ static void for_each(int begin, int end, const Visit& visit) {
    stride(begin + threadIdx.x, end, blockDim.x, visit);
  }
  template <class Visit>
  __device__ static void for_each_by_group(int begin, int end, const Visit& visit) {
    stride(begin + threadIdx.x / kWarp, end, blockDim.x / kWarp, visit);
  }
  template <class Visit>
  __device__ static void for_each_by_lane(int begin, int end, const Visit& visit) {
    Warp::for_each(begin, end, visit);
  }

  __device__ static void sync() { __syncthreads(); }
  __device__ static bool leads_group() { return threadIdx.x % kWarp == 0; }
  __device__ static double sum_over_group(double value) { return sum_over_lanes(value, kWarp); }

  __device__ static bool leads() { return threadIdx.x == 0; }

  __device__ static std::uint64_t total(std::uint64_t own) {
    __shared__ unsigned long long sum;
    if (leads()) sum = 0;
    __syncthreads();
    own = sum_over_lanes(own, kWarp);
    if (leads_group()) atomicAdd(&sum, own);
    __syncthreads();
    own = sum;
    __syncthreads();
    return own;
  }

  __device__ static Candidate best(Candidate own) {
    __shared__ Candidate of_warp[kMostThreads / kWarp];
    own = Warp::best(own);
    if (leads_group()) of_warp[threadIdx.x / kWarp] = own;
    __syncthreads();
    own = of_warp[min(threadIdx.x % kWarp, blockDim.x / kWarp - 1)];
    __syncthreads();
    return Warp::best(own);
  }
};

}  // namespace sungpu::cuda
