// Solves with the factors of small blocks: (I + L D^-1) w = b, then (I + U D^-1) v = w, and
// x = D^-1 v. In this form, the forward and the backward sweep do the same operation for each
// column, and only take the columns in opposite orders.
//
// Lanes:   a group of Lanes lanes owns a block. Lane t holds unknowns t, t + Lanes, ... in
//          registers.
// Memory:  a thread block stages its blocks' factors in shared memory with one asynchronous copy,
//          and fetches b and its tables while that copy is under way.
// Surplus: a group beyond the last block of the batch repeats that block's work, because the
//          shuffles need the whole warp. Such a group stores nothing.
#pragma once

#include <cassert>
#include <type_traits>

#include "batched/cuda/tiles/tables.cuh"
#include "core/batch_shape.hpp"
#include "core/cuda/launch.cuh"
#include "core/cuda/staging.cuh"
#include "factors/block_status.hpp"
#include "factors/cuda/reciprocal.cuh"
#include "factors/right_hand_sides.hpp"

namespace sungpu::cuda {

template <class Real, int Size, int Lanes, int Threads>
__global__ void __launch_bounds__(Threads)
    solve_tiles(const __grid_constant__ TileTables tables, BatchShape shape,
                const double* all_factors, const int* statuses,
                const __grid_constant__ RightHandSides sides) {
  constexpr bool kSingle = std::is_same_v<Real, float>;
  constexpr int kGroups = Threads / Lanes;
  constexpr int kRows = ceil_div(Size, Lanes);
  constexpr int kChunks = ceil_div(Size, Positions::kCount);
  assert(blockDim.x == Threads && tables.n <= Size);
  extern __shared__ __align__(16) double shared[];

  const int lane = threadIdx.x % Lanes;
  const auto [b, x] = sides.sides[blockIdx.x % sides.count];
  const std::int64_t first =
      std::int64_t{sides.in_turn(blockIdx.x / sides.count, gridDim.x / sides.count)} * kGroups;
  const int blocks = static_cast<int>(min(std::int64_t{kGroups}, shape.blocks - first));
  const int group = min(static_cast<int>(threadIdx.x / Lanes), blocks - 1);
  const int stride = tables.stride(kSingle);
  take_over_from_previous_kernel();
  const Stage stage(shared, all_factors + first * stride, blocks * stride);

  const int status = __ldca(statuses + first + group);
  const auto pivot_of = [&](int row) { return row * Lanes + lane - (Size - tables.n); };
  const auto exists = [&](int row) { return pivot_of(row) >= 0 && pivot_of(row) < tables.n; };
  std::int64_t at[kRows];
  double v[kRows];
  Positions positions[kRows][kChunks];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    at[row] = shape.at(first + group, exists(row) ? __ldg(tables.order + pivot_of(row)) : 0);
    v[row] = exists(row) ? b[at[row]] : 0;
#pragma unroll
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      positions[row][chunk] = fetch(tables.row + (row * kChunks + chunk) * Lanes + lane);
    }
  }
  const auto* factors = reinterpret_cast<const Real*>(stage.await() + group * stride);
  const auto unit = [&](int row) { return factors[tables.factor_entries + pivot_of(row)]; };

  double inverse[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    inverse[row] = exists(row) ? factors[pivot_of(row)] : 0;
    if (kSingle && exists(row)) v[row] *= unit(row);
  }

  // Applies column j of a triangle. Unknown j must be final, and its lane broadcasts it. Each row
  // then subtracts its entry in column j times that unknown. Only the rows below j do so if
  // `downward` is true, and only the rows above j otherwise.
  const auto step = [&](int j, bool downward) {
    const int home = j / Lanes;
    const double known = __shfl_sync(kWholeWarp, v[home] * inverse[home], j % Lanes, Lanes);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      if (downward ? row < home : row > home) continue;
      const unsigned position = positions[row][j / Positions::kCount][j % Positions::kCount];
      const bool is_pending = row != home || (downward ? lane > j % Lanes : lane < j % Lanes);
      v[row] -= (is_pending && position != Positions::kNone ? factors[position] : 0) * known;
    }
  };
#pragma unroll
  for (int j = 0; j < Size - 1; ++j) step(j, true);
#pragma unroll
  for (int j = Size - 1; j > 0; --j) step(j, false);

  if (threadIdx.x / Lanes >= blocks) return;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    if (!exists(row)) continue;
    double unknown = v[row] * inverse[row];
    if constexpr (kSingle) unknown *= inverse_unit(unit(row));
    deliver(status, unknown, x + at[row]);
  }
}

}  // namespace sungpu::cuda
