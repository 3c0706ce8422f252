#include "cuda/row_kernels.cuh"

#include "iterative/residual_weights.hpp"
#include "pivoting/trial_kernels.hpp"

namespace sungpu::cuda {

template void for_each_row(const Executor&, BatchShape, const MoveRows&);
template void for_each_row(const Executor&, BatchShape, const StoreShifted&);
template void for_each_row(const Executor&, BatchShape, const AddCorrection&);
template void for_each_row(const Executor&, BatchShape, const Residual&);
template void for_each_row(const Executor&, BatchShape, const MarkNotFinite&);
template void for_each_row(const Executor&, BatchShape, const krylov::WeighResiduals&);
template void for_each_row(const Executor&, BatchShape, const pivoting::SizeUnknowns&);
template void for_each_row(const Executor&, BatchShape, const pivoting::SizeRows&);
template void for_each_row(const Executor&, BatchShape, const pivoting::DrawTrials&);
template void for_each_row(const Executor&, BatchShape, const pivoting::MeasureTrials&);

}  // namespace sungpu::cuda
