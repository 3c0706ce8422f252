// The limits of the kernels in batched/cuda/tiles/, for host code that chooses among kernels.
#pragma once

namespace sungpu::cuda {

// The most unknowns that a block may have for those kernels, which hold it in registers.
inline constexpr int kLargestForTiles = 64;

// The most unknowns that a block may have for the kernels of tiles/small_batch.cu.
inline constexpr int kLargestForSmallBatch = 16;

// Those kernels are launched as graphs from this Setup on. Making and destroying the graphs takes
// as long as they save in two or three cycles, so a solver that is set up only once does without
// them. Solve cannot make its own, since it must not allocate.
inline constexpr int kSetupsForGraphs = 2;

}  // namespace sungpu::cuda
