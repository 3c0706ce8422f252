#include "matrix/block_norm_kernels.hpp"

#include <algorithm>
#include <cassert>
#include <cub/block/block_reduce.cuh>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 512;

// Returns the largest of the scores that the threads of the thread block pass. Only thread 0 gets a
// valid result.
__device__ BlockScore worst_of(BlockScore score) {
  using Reduce = cub::BlockReduce<BlockScore, kThreads>;
  __shared__ Reduce::TempStorage storage;
  return Reduce(storage).Reduce(score, [](BlockScore a, BlockScore b) { return worse(a, b); });
}

// Lanes:        each group of `lanes` lanes computes the weighted sum of squares (the score) of one
//               block at a time.
// Thread block: stores the largest score that it saw. The last thread block to finish combines
//               those scores, so that the host has only one to fetch.
// Surplus:      groups past the last block repeat the last block, because all lanes must join the
//               shuffles.
__global__ void __launch_bounds__(kThreads)
    score_blocks(BatchShape shape, WeightedVector vector, int lanes, NormWorkspace* workspace) {
  assert(blockDim.x == kThreads && gridDim.x <= kNormParts && kWarp % lanes == 0);
  const int runs = kThreads / lanes;
  BlockScore worst = BlockScore::none();
  for (std::int64_t first = std::int64_t{blockIdx.x} * runs; first < shape.blocks;
       first += std::int64_t{gridDim.x} * runs) {
    const std::int64_t block = min(first + threadIdx.x / lanes, std::int64_t{shape.blocks} - 1);
    double sum = 0;
#pragma unroll 4
    for (int i = threadIdx.x % lanes; i < shape.n; i += lanes) {
      sum += vector.square(shape.at(block, i));
    }
    worst = worse(worst, {sum_over_lanes(sum, lanes), static_cast<int>(block)});
  }

  worst = worst_of(worst);
  bool last = false;
  if (threadIdx.x == 0) {
    workspace->parts[blockIdx.x] = worst;
    __threadfence();
    // The last increment wraps the counter to zero, ready for the next search.
    last = atomicInc(&workspace->finished, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  if (__syncthreads_or(last) == 0) return;

  static_assert(kNormParts <= kThreads);
  const volatile BlockScore& part = workspace->parts[threadIdx.x % gridDim.x];
  worst = worst_of({part.sum_of_squares, part.block});
  if (threadIdx.x == 0) workspace->worst = worst;
}

}  // namespace

BlockScore find_worst_block(Executor& executor, BatchShape shape, WeightedVector vector,
                            NormWorkspace* workspace) {
  // In the unknown-major layout, neighbouring blocks are adjacent in memory, so one lane for each
  // block gives coalesced loads.
  const bool lane_per_block = shape.unknown_major && shape.blocks >= kThreads;
  int lanes = 1;
  while (!lane_per_block && lanes < kWarp && 4 * lanes < shape.n) lanes *= 2;
  const std::int64_t used =
      std::min<std::int64_t>(kNormParts, ceil_div<std::int64_t>(shape.blocks, kThreads / lanes));
  launch(executor, {used, kThreads}, score_blocks, shape, vector, lanes, workspace);
  return executor.download_one(&workspace->worst);
}

}  // namespace sungpu::cuda
