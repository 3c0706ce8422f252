// Factors dense blocks that are too large for the chip, panel by panel, in Crout's order.
//
// A panel is 32 pivots, and a *strip* is 32 lines of the panel's part of L or U; see block.cuh. A
// strip is read from the matrix, updated by all earlier pivots, solved with the panel's diagonal
// square, and stored in its final place. It stays in registers meanwhile, so each entry of the
// factors is written once, and no workspace is needed.
//
// Thread block: one block. The number of its warps does not change the result.
// Warp:         one strip at a time. The first strip of a panel is the diagonal square.
// Lane:         one line.
#pragma once

#include "multifrontal/cuda/dense/block.cuh"

namespace sungpu::cuda::dense {

inline constexpr int kMostWarps = 16;

// The number of earlier pivots whose entries a warp fetches together.
inline constexpr int kDepth = 8;

struct alignas(16) Multipliers {
  double of_pivot[kWarp];
};

class Strip {
 public:
  // Strip 0 is the square of the panel that starts at pivot `first`. The halves then take turns,
  // unless the block is symmetric and has only one.
  __device__ Strip(const Block& block, int first, int number)
      : block_(block),
        first_(first),
        half_(block.symmetric() || number == 0 || number % 2 == 1 ? kLower : kUpper),
        line_(first + (block.symmetric() ? number : (number + 1) / 2) * kWarp + lane()) {
#pragma unroll
    for (int j = 0; j < kWarp; ++j) own_[j] = block.entry(half_, inside(line_), inside(first + j));
  }

  __device__ static int count(const Block& block, int first) {
    const int in_lower_half = ceil_div(block.n() - first, kWarp);
    return block.symmetric() ? in_lower_half : 2 * in_lower_half - 1;
  }

  // `staged` is the warp's own shared memory for kDepth pivots.
  __device__ void subtract_earlier_pivots(Multipliers* staged) {
    const auto along = block_.factors(half_);
    const auto across = block_.factors(half_ == kLower ? kUpper : kLower);
    for (int start = 0; start < first_; start += kDepth) {
      double entry[kDepth], multiplier[kDepth];
#pragma unroll
      for (int k = 0; k < kDepth; ++k) {
        entry[k] = along[start + k][inside(line_)];
        multiplier[k] = across[start + k][inside(first_ + lane())] * block_.inverse(start + k);
      }
      __syncwarp();
#pragma unroll
      for (int k = 0; k < kDepth; ++k) staged[k].of_pivot[lane()] = multiplier[k];
      __syncwarp();
#pragma unroll
      for (int k = 0; k < kDepth; ++k) {
#pragma unroll
        for (int j = 0; j < kWarp; ++j) own_[j] -= entry[k] * staged[k].of_pivot[j];
      }
    }
  }

  __device__ void copy_to(double (&square)[kWarp][kWarp + 1]) const {
#pragma unroll
    for (int j = 0; j < kWarp; ++j) square[lane()][j] = own_[j];
  }

  __device__ void solve_and_store(const Multipliers (&square)[2][kWarp]) {
    if (line_ >= block_.n()) return;
#pragma unroll
    for (int k = 0; k < kWarp; ++k) {
      block_.factors(half_)[first_ + k][line_] = own_[k];
#pragma unroll
      for (int j = k + 1; j < kWarp; ++j) own_[j] -= own_[k] * square[half_][k].of_pivot[j];
    }
  }

 private:
  __device__ static int lane() { return threadIdx.x % kWarp; }

  // Lines and pivots beyond the block repeat the last one, and nothing of theirs is stored.
  __device__ int inside(int index) const { return min(index, block_.n() - 1); }

  const Block& block_;
  int first_;
  Half half_;
  int line_;
  double own_[kWarp];
};

// The whole thread block eliminates a panel's diagonal square, and stores its factors. It leaves
// the square's D^-1 U in multipliers[kLower] and its D^-1 L^T in multipliers[kUpper].
__device__ inline void eliminate(const Block& block, int first, double (&square)[kWarp][kWarp + 1],
                                 Multipliers (&multipliers)[2][kWarp]) {
  const int i = threadIdx.x % kWarp, warp = threadIdx.x / kWarp, warps = blockDim.x / kWarp;
  const int width = min(kWarp, block.n() - first);
  for (int k = 0; k < width; ++k) {
    __syncthreads();
    const auto of_u = [&](int j) { return block.symmetric() ? square[j][k] : square[k][j]; };
    const double inverse = 1 / square[k][k];
    if (threadIdx.x == 0) block.inverse(first + k) = inverse;
    if (i <= k || i >= width) continue;
    const double of_l = square[i][k];
    if (warp == k % warps) {
      block.factors(kLower)[first + k][first + i] = of_l;
      block.factors(kUpper)[first + k][first + i] = of_u(i);
      multipliers[kLower][k].of_pivot[i] = of_u(i) * inverse;
      multipliers[kUpper][k].of_pivot[i] = of_l * inverse;
    }
    for (int j = k + 1 + warp; j < width; j += warps) square[i][j] -= of_l * (of_u(j) * inverse);
  }
}

static __global__ void __launch_bounds__(kMostWarps* kWarp)
    factor_blocks(const __grid_constant__ DenseTables tables, const __grid_constant__ MatrixView a,
                  double* all_factors) {
  extern __shared__ Multipliers staged[];  // kDepth for each warp
  __shared__ double square[kWarp][kWarp + 1];
  __shared__ Multipliers multipliers[2][kWarp];
  const Block block(tables, a, all_factors);
  const int warp = threadIdx.x / kWarp, warps = blockDim.x / kWarp;

  for (int first = 0; first < block.n(); first += kWarp) {
    // Every warp takes part in eliminating the square, even if it has no strip.
    const int strips = Strip::count(block, first);
    for (int number = warp; number < max(strips, warps); number += warps) {
      Strip strip(block, first, number);
      if (number < strips) strip.subtract_earlier_pivots(staged + warp * kDepth);
      if (number == 0) strip.copy_to(square);
      if (number < warps) eliminate(block, first, square, multipliers);
      if (number > 0) strip.solve_and_store(multipliers);
    }
    __syncthreads();
  }
}

}  // namespace sungpu::cuda::dense
