#include "direct/row_kernels.hpp"

#include "factors/cuda/row_kernels.cuh"

namespace sungpu::cuda {

template void for_each_row(const Executor&, BatchShape, const MoveRows&);
template void for_each_row(const Executor&, BatchShape, const StoreShifted&);
template void for_each_row(const Executor&, BatchShape, const AddCorrection&);
template void for_each_row(const Executor&, BatchShape, const Residual&);

}  // namespace sungpu::cuda
