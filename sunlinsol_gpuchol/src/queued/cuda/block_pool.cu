#include "queued/cuda/block_pool.cuh"

#include <algorithm>
#include <utility>

namespace sungpu::cuda {
namespace {

// Thread block: looks at every gridDim-th block of the list, and repairs those that were rejected.
__global__ void __launch_bounds__(ThreadBlock::kMostThreads)
    repair_listed(const __grid_constant__ MatrixView a, BlockList list, repair::ReserveView reserve,
                  bool on_chip, int* statuses) {
  extern __shared__ __align__(16) double shared[];
  for (int k = blockIdx.x; !list.ends_before(k); k += gridDim.x) {
    const std::int64_t block = list[k];
    if (statuses[block] == block_status::kFactored) continue;
    const int result = reserve.repair<ThreadBlock>(a, block, on_chip ? shared : nullptr);
    __syncthreads();
    if (threadIdx.x == 0) statuses[block] = result;
  }
}

}  // namespace

BlockPool::BlockPool(std::shared_ptr<const Pattern> pattern, int blocks,
                     std::shared_ptr<Executor> executor, PoolOptions options)
    : sungpu::BlockPool(std::move(pattern), blocks, std::move(executor), options),
      flags_(structure_.executor(), 1) {
  for (MakeListKernels* make :
       {make_tiles_for_lists, make_head_and_tail_for_lists, make_supernodal_for_lists}) {
    kernels_ = make(plan_, structure_, options.precision);
    if (kernels_) break;
  }
  const int n = structure_.shape().n;
  if (options.repairs && n <= repair::kLargestDense &&
      repair::dense_bytes(n) <= grant_shared_memory(*structure_.executor(), repair_listed)) {
    repair_bytes_ = repair::dense_bytes(n);
  }
}

void BlockPool::factor(const MatrixView& a, BlockList list, Weights weights) {
  kernels_->factor(a, list, weights, kCheck, {statuses_.data(), flags_.data()});
  if (!reserve_.view().exists()) return;

  // Most lists need no repair, so the launch is kept to about what the GPU runs at once.
  constexpr int kMostTeams = 512;
  const int threads =
      std::min(ceil_div(2 * structure_.shape().n, kWarp) * kWarp, ThreadBlock::kMostThreads);
  launch(*structure_.executor(), {std::min(list.most, kMostTeams), threads, repair_bytes_},
         repair_listed, a, list, reserve_.view(), repair_bytes_ > 0, statuses_.data());
}

}  // namespace sungpu::cuda
