#include "block_norm_kernels.hpp"

#include <algorithm>
#include <array>
#include <cub/block/block_reduce.cuh>
#include <numeric>

#include "runtime/cuda.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 512;

// A run of `lanes` lanes sums one block at a time; each thread block writes the worst that it saw.
// Tail: runs past the last block repeat it, to stay in the shuffles.
__global__ void __launch_bounds__(kThreads)
    score_blocks(BatchShape shape, WeightedVector vector, int lanes, BlockScore* parts) {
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

  using Reduce = cub::BlockReduce<BlockScore, kThreads>;
  __shared__ Reduce::TempStorage room;
  worst = Reduce(room).Reduce(worst, [](BlockScore a, BlockScore b) { return worse(a, b); });
  if (threadIdx.x == 0) parts[blockIdx.x] = worst;
}

}  // namespace

BlockScore find_worst_block(const Executor& executor, BatchShape shape, WeightedVector vector,
                            Buffer<BlockScore>& parts) {
  // Where neighbouring blocks are neighbours in memory, a lane per block reads best.
  const bool lane_per_block = shape.unknown_major && shape.blocks >= kThreads;
  int lanes = 1;
  while (!lane_per_block && lanes < kWarp && 4 * lanes < shape.n) lanes *= 2;
  const std::int64_t used =
      std::min<std::int64_t>(kNormParts, ceil_div<std::int64_t>(shape.blocks, kThreads / lanes));
  launch(executor, {used, kThreads}, score_blocks, shape, vector, lanes, parts.data());

  std::array<BlockScore, kNormParts> scores;
  parts.download(scores.data());
  return std::accumulate(scores.begin(), scores.begin() + used, BlockScore::none(), worse);
}

}  // namespace sungpu::cuda
