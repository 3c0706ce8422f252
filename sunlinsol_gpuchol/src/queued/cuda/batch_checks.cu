#include "queued/batch_checks.hpp"

#include <algorithm>

#include "factors/cuda/row_kernels.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 256;

// Thread: checks one entry of one block against its mirror image at a time, striding over all such
// pairs of the batch.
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

// Thread: one block.
__global__ void __launch_bounds__(kThreads)
    append_suspects(const int* __restrict__ statuses, int blocks, Suspect* list, int capacity) {
  const std::int64_t block = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (block >= blocks || statuses[block] == block_status::kFactored) return;
  const int place = atomicAdd(&list->block, 1);
  if (place < capacity) list[1 + place] = {static_cast<int>(block), statuses[block]};
}

}  // namespace

void list_suspects(const Executor& executor, const Buffer<int>& statuses, Buffer<Suspect>& list) {
  const auto blocks = static_cast<int>(statuses.size());
  list.zero();
  launch(executor, {ceil_div<std::int64_t>(blocks, kThreads), kThreads}, append_suspects,
         statuses.data(), blocks, list.data(), static_cast<int>(list.size()) - 1);
}

void check_symmetry(const Structure& structure, const Buffer<MirrorPair>& pairs,
                    const MatrixView& a, Report report) {
  // Without statuses to write, the kernel stops at the first asymmetry that it finds. It is then
  // launched with only 32 thread blocks. With more, most pairs would be read before any thread saw
  // the flag, and stopping would save nothing.
  const std::int64_t most = report.statuses == nullptr ? 32 : 1 << 12;
  const auto count = static_cast<std::int64_t>(pairs.size());
  const int blocks = structure.shape().blocks;
  const Grid grid{std::min(most, ceil_div<std::int64_t>(count * blocks, kThreads)), kThreads};
  launch(*structure.executor(), grid, find_asymmetry, a, pairs.data(), count, blocks, report);
}

template void for_each_row(const Executor&, BatchShape, const MarkNotFinite&);

}  // namespace sungpu::cuda
