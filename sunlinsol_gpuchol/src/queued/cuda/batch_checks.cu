#include "queued/batch_checks.hpp"

#include <algorithm>

#include "factors/cuda/row_kernels.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 256;

// Thread: checks one pair of one block at a time, striding over all pairs of the batch.
__global__ void __launch_bounds__(kThreads)
    find_asymmetry(const __grid_constant__ MatrixView a, const MirrorPair* __restrict__ pairs,
                   std::int64_t count, int blocks, Report report) {
  volatile int& found = report.flags->unsymmetric;
  for (std::int64_t k = std::int64_t{blockIdx.x} * kThreads + threadIdx.x; k < count * blocks;
       k += std::int64_t{gridDim.x} * kThreads) {
    if (report.statuses == nullptr && found != 0) return;
    const int pair_status = pairs[k % count].judge(a, k / count);
    if (pair_status == block_status::kFactored) continue;
    if (pair_status != block_status::kNotFinite) found = 1;
    if (report.statuses == nullptr) continue;
    atomicMin(report.statuses + k / count, pair_status);
    report.flags->failed = 1;
  }
}

}  // namespace

void check_symmetry(const Structure& structure, const Buffer<MirrorPair>& pairs,
                    const MatrixView& a, Report report) {
  // A search that may stop early gets few thread blocks, so that most of its work is still undone
  // when it stops.
  const std::int64_t most = report.statuses == nullptr ? 32 : 1 << 12;
  const auto count = static_cast<std::int64_t>(pairs.size());
  const int blocks = structure.shape().blocks;
  const Grid grid{std::min(most, ceil_div<std::int64_t>(count * blocks, kThreads)), kThreads};
  launch(*structure.executor(), grid, find_asymmetry, a, pairs.data(), count, blocks, report);
}

template void for_each_row(const Executor&, BatchShape, const MarkNotFinite&);

}  // namespace sungpu::cuda
