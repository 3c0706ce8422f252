#include "iterative/residual_weights.hpp"

#include "factors/cuda/row_kernels.cuh"

namespace sungpu::cuda {

template void for_each_row(const Executor&, BatchShape, const krylov::WeighResiduals&);

}  // namespace sungpu::cuda
