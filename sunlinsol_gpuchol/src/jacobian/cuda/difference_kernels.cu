#include "jacobian/difference_kernels.hpp"

#include "core/cuda/launch.cuh"
#include "jacobian/pattern_test_kernels.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 256;

// Thread:  one element of a vector, so a warp reads consecutive addresses in any vector layout.
// Surplus: threads past the vector's end touch nothing.
template <class Step>
__global__ void __launch_bounds__(kThreads) run_step(BatchShape shape, Step step) {
  const std::int64_t index = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (index >= shape.length()) return;
  const int period = shape.unknown_major ? shape.blocks : shape.n;
  const auto major = static_cast<int>(index / period);
  const auto minor = static_cast<int>(index % period);
  step(shape, shape.unknown_major ? minor : major, shape.unknown_major ? major : minor);
}

}  // namespace

template <class Step>
void for_each_unknown(const Executor& executor, BatchShape shape, const Step& step) {
  launch(executor, {ceil_div<std::int64_t>(shape.length(), kThreads), kThreads}, run_step<Step>,
         shape, step);
}

template void for_each_unknown(const Executor&, BatchShape, const ChooseIncrements&);
template void for_each_unknown(const Executor&, BatchShape, const MoveColour&);
template void for_each_unknown(const Executor&, BatchShape, const TakeQuotients&);
template void for_each_unknown(const Executor&, BatchShape, const MoveForTest&);
template void for_each_unknown(const Executor&, BatchShape, const CompareWithTest&);

}  // namespace sungpu::cuda
