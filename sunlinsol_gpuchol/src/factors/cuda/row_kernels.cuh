// The GPU's implementation of for_each_row(), which factors/row_kernels.hpp declares.
#pragma once

#include "core/cuda/launch.cuh"
#include "factors/row_kernels.hpp"

namespace sungpu::cuda {

constexpr int kRowThreads = 256;

// Thread: one row of one block, for which it calls `kernel`.
template <class Kernel>
__global__ void __launch_bounds__(kRowThreads)
    run_on_rows(BatchShape shape, const __grid_constant__ Kernel kernel) {
  const std::int64_t k = std::int64_t{blockIdx.x} * kRowThreads + threadIdx.x;
  if (k < shape.length()) kernel(Row{shape, k / shape.n, static_cast<int>(k % shape.n)});
}

template <class Kernel>
void for_each_row(const Executor& executor, BatchShape shape, const Kernel& kernel) {
  launch(executor, {ceil_div<std::int64_t>(shape.length(), kRowThreads), kRowThreads},
         run_on_rows<Kernel>, shape, kernel);
}

}  // namespace sungpu::cuda
