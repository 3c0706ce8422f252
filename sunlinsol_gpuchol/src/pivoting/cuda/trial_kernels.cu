#include "pivoting/trial_kernels.hpp"

#include "factors/cuda/row_kernels.cuh"

namespace sungpu::cuda {

template void for_each_row(const Executor&, BatchShape, const pivoting::SizeUnknowns&);
template void for_each_row(const Executor&, BatchShape, const pivoting::SizeRows&);
template void for_each_row(const Executor&, BatchShape, const pivoting::DrawTrials&);
template void for_each_row(const Executor&, BatchShape, const pivoting::MeasureTrials&);

}  // namespace sungpu::cuda
