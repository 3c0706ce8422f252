// The GPU's *teams*: sets of threads that work together on one block or one cell. core/team.hpp has
// the contract of each function.
#pragma once

#include <cstdint>

#include "core/cuda/launch.cuh"
#include "core/team.hpp"

namespace sungpu::cuda {

// A team that is a whole thread block. The thread block must consist of whole warps.
struct ThreadBlock {
  static constexpr int kMostThreads = 256;

  template <class Visit>
  __device__ static void stride(int first, int end, int step, const Visit& visit) {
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
    stride(begin + threadIdx.x % kWarp, end, kWarp, visit);
  }

  __device__ static void sync() { __syncthreads(); }
  __device__ static bool leads_group() { return threadIdx.x % kWarp == 0; }
  __device__ static double sum_over_group(double value) { return sum_over_lanes(value, kWarp); }

  __device__ static bool leads() { return threadIdx.x == 0; }

  __device__ static std::uint64_t total(std::uint64_t own) {
    __shared__ unsigned long long sum;
    if (leads()) sum = 0;
    __syncthreads();
    atomicAdd(&sum, own);
    __syncthreads();
    own = sum;
    __syncthreads();
    return own;
  }

  __device__ static Candidate best(Candidate own) {
    __shared__ Candidate of_warp[kMostThreads / kWarp];
    for (int step = kWarp / 2; step > 0; step /= 2) {
      own = own.against({__shfl_xor_sync(kWholeWarp, own.value, step),
                         __shfl_xor_sync(kWholeWarp, own.index, step)});
    }
    if (leads_group()) of_warp[threadIdx.x / kWarp] = own;
    __syncthreads();
    for (int warp = 0; warp < blockDim.x / kWarp; ++warp) own = own.against(of_warp[warp]);
    __syncthreads();
    return own;
  }
};

// One of 2^shift teams that share a thread block and all run the same sequence of operations, each
// team on its own data. Neighbouring lanes belong to different teams, but work on the same loop
// index. They therefore share their loads of constant tables, take the same branches, and use
// different banks of shared memory.
struct InterleavedTeam {
  struct Array {
    __device__ double& operator[](int k) const { return first[k << shift]; }

    double* first;
    int shift;
  };

  __device__ int number() const { return threadIdx.x & ((1 << shift) - 1); }

  template <class Visit>
  __device__ void for_each(int begin, int end, const Visit& visit) const {
    ThreadBlock::stride(begin + (threadIdx.x >> shift), end, blockDim.x >> shift, visit);
  }

  __device__ Array array(double* first, int offset) const {
    return {first + (offset << shift) + number(), shift};
  }

  __device__ static void sync() { __syncthreads(); }

  int shift;
};

}  // namespace sungpu::cuda
