// The GPU's half of core/tasks/for_each.hpp.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/cuda/launch.cuh"
#include "core/portability.hpp"

namespace sungpu::cuda {

template <class Task>
__global__ void run_task(std::int64_t count, const __grid_constant__ Task task) {
  const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t k = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; k < count;
       k += threads) {
    task(k);
  }
}

template <class Task>
void for_each_index(void* stream, std::int64_t count, const Task& task) {
  constexpr std::int64_t kThreads = 64, kMostThreadBlocks = 1 << 16;
  if (count == 0) return;
  const auto grid = static_cast<unsigned>(std::min(ceil_div(count, kThreads), kMostThreadBlocks));
  run_task<<<grid, kThreads, 0, static_cast<cudaStream_t>(stream)>>>(count, task);
  check(cudaGetLastError(), "launch a kernel");
}

}  // namespace sungpu::cuda
