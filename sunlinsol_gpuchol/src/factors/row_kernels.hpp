// Runs a small kernel, which is written once for both back ends, on each row of each block.
#pragma once

#include <cstdint>

#include "core/batch_shape.hpp"
#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/parallel.hpp"
#include "core/executor.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

struct Row {
  SUNGPU_HOST_DEVICE std::int64_t index() const { return shape.at(block, i); }
  SUNGPU_HOST_DEVICE std::int64_t index_of(int other) const { return shape.at(block, other); }

  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_entry(const MatrixView& a, const Visit& visit) const {
    for (int e = a.pattern.row_start[i]; e < a.pattern.row_start[i + 1]; ++e) {
      visit(a.pattern.column[e], a.shifted(block, e, a.pattern.column[e] == i));
    }
  }

  BatchShape shape;
  std::int64_t block;
  int i;
};

// Sets *largest to the maximum of *largest and `value`, atomically on the GPU. Both numbers must be
// zero or positive, and not NaN, because the GPU compares their bits as integers.
SUNGPU_HOST_DEVICE inline void raise_to(float value, float* largest) {
  if (value <= *largest) return;
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<int*>(largest), __float_as_int(value));
#else
  *largest = value;
#endif
}

namespace cuda {
// This template is defined in factors/cuda/row_kernels.cuh. A CUDA file must instantiate it for
// each kernel.
template <class Kernel>
void for_each_row(const Executor& executor, BatchShape shape, const Kernel& kernel);
}  // namespace cuda

// Calls kernel(row) for every row of the batch. On the CPU, one thread takes all rows of a block.
template <class Kernel>
void for_each_row(const Executor& executor, BatchShape shape, const Kernel& kernel) {
  if (executor.on_device()) {
    if constexpr (kHaveCuda) return cuda::for_each_row(executor, shape, kernel);
  }
  cpu::for_each_run(shape.blocks, cpu::threads_for(shape.blocks, shape.n),
                    [&](int, std::int64_t first, std::int64_t end) {
                      cpu::run_widest([&] {
                        for (std::int64_t block = first; block < end; ++block) {
                          for (int i = 0; i < shape.n; ++i) kernel(Row{shape, block, i});
                        }
                      });
                    });
}

}  // namespace sungpu
