// The size limits of the kernels in batched/cuda/tiles/, for host code that chooses among kernels.
#pragma once

namespace sungpu::cuda {

// The most unknowns that a block may have for those kernels, which hold it in registers.
inline constexpr int kLargestForTiles = 64;

// The most unknowns that a block may have for the kernels of tiles/small_batch.cu.
inline constexpr int kLargestForSmallBatch = 16;

}  // namespace sungpu::cuda
