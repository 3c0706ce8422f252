#include "row_kernels.hpp"
#include "runtime/cuda.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 256;

// Thread: one row.
template <class Kernel>
__global__ void __launch_bounds__(kThreads)
    run_on_rows(BatchShape shape, const __grid_constant__ Kernel kernel) {
  const std::int64_t k = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (k < shape.length()) kernel(Row{shape, k / shape.n, static_cast<int>(k % shape.n)});
}

}  // namespace

template <class Kernel>
void for_each_row(const Executor& executor, BatchShape shape, const Kernel& kernel) {
  launch(executor, {ceil_div<std::int64_t>(shape.length(), kThreads), kThreads},
         run_on_rows<Kernel>, shape, kernel);
}

template void for_each_row(const Executor&, BatchShape, const MoveRows&);
template void for_each_row(const Executor&, BatchShape, const StoreShifted&);
template void for_each_row(const Executor&, BatchShape, const AddCorrection&);
template void for_each_row(const Executor&, BatchShape, const Residual&);
template void for_each_row(const Executor&, BatchShape, const ProbeProduct&);
template void for_each_row(const Executor&, BatchShape, const JudgeBackwardError&);
template void for_each_row(const Executor&, BatchShape, const JudgeForwardError&);

}  // namespace sungpu::cuda
