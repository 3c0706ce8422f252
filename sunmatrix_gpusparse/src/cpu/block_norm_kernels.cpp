#include "matrix/block_norm_kernels.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/cpu/parallel.hpp"

namespace sungpu::cpu {

BlockScore find_worst_block(BatchShape shape, WeightedVector vector) {
  std::array<BlockScore, kNormParts> scores;
  const int parts = std::min(kNormParts, threads_for(shape.blocks, shape.n));
  for_each_run(shape.blocks, parts, [&](int part, std::int64_t first, std::int64_t end) {
    BlockScore worst = BlockScore::none();
    for (std::int64_t block = first; block < end; ++block) {
      double sum = 0;
      for (int i = 0; i < shape.n; ++i) sum += vector.square(shape.at(block, i));
      worst = worse(worst, {sum, static_cast<int>(block)});
    }
    scores[part] = worst;
  });
  return std::accumulate(scores.begin(), scores.begin() + parts, BlockScore::none(), worse);
}

}  // namespace sungpu::cpu
