// The size limit of the tile kernels, for host code that chooses among kernels.
#pragma once

namespace sungpu::cuda {

// The most unknowns of a block that the tile kernels can hold in registers.
inline constexpr int kLargestForTiles = 64;

}  // namespace sungpu::cuda
