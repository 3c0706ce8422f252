// Solves with packed factors; see batched/cuda/packed_layout.hpp.
//
// Warp:   one right-hand side of one block, with its unknowns in shared memory. The warps of one
//         block are neighbours in the grid, so that all but one of them find the factors in the L2
//         cache.
// Memory: the multipliers are loaded a few steps (one *chunk*) at a time, while the previous chunk
//         is applied. With 32 warps on a multiprocessor, that keeps the memory busy. Adding a
//         prefetch into the L2 cache made the kernel slower.
#pragma once

#include <type_traits>

#include "batched/cuda/head_tail/tables.cuh"
#include "batched/cuda/idioms.cuh"
#include "core/batch_shape.hpp"
#include "core/cuda/launch.cuh"
#include "factors/block_status.hpp"
#include "factors/cuda/reciprocal.cuh"
#include "factors/right_hand_sides.hpp"

namespace sungpu::cuda {

// The number of thread blocks that a multiprocessor can hold. It is 32 on data-centre GPUs, and at
// least 16 on the others.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int kMostResidents = 32;
#else
inline constexpr int kMostResidents = 16;
#endif

// How a solve reads its tables and its factors, depending on where they lie.
struct FromMemory {
  __device__ static int table(const int* at) { return __ldg(at); }
  template <class Real>
  __device__ static Real factor(const Real* at) {
    return __ldcs(at);
  }
};
struct FromChip {
  __device__ static int table(const int* at) { return *at; }
  __device__ static double factor(const double* at) { return *at; }
};

// The updates that one lane applies in kChunkSteps consecutive steps of a solve, with their
// multipliers.
template <class Read, class Real>
class Chunk {
 public:
  Chunk() = default;

  // Loads this lane's updates and their multipliers. If the lane has no update in some step, it
  // loads the chunk's first multiplier, and ignores it.
  __device__ Chunk(const PackedTables& tables, const Real* factors, int chunk) {
    const Real* first = factors + Read::table(tables.chunk_start + chunk);
#pragma unroll
    for (int q = 0; q < kQuads; ++q) {
      quads_[q] = tables.terms[(chunk * kQuads + q) * kWarp + threadIdx.x];
    }
#pragma unroll
    for (int s = 0; s < kChunkSteps; ++s)
      multipliers_[s] = Read::factor(first + term(s).position());
  }

  __device__ void apply(double* v) const {
#pragma unroll
    for (int s = 0; s < kChunkSteps; ++s) {
      const bool busy = !term(s).idle();
      const double known = load_shared_if(busy, v + term(s).source());
      const double before = load_shared_if(busy, v + term(s).target());
      store_shared_if(busy, v + term(s).target(), before - multipliers_[s] * known);
      __syncwarp();
    }
  }

 private:
  static constexpr int kQuads = kChunkSteps / PackedQuad::kSteps;

  __device__ PackedTerm term(int s) const {
    return quads_[s / PackedQuad::kSteps].step[s % PackedQuad::kSteps];
  }

  PackedQuad quads_[kQuads];
  Real multipliers_[kChunkSteps];
};

// Calls use(i, pivot, load(i), unit) for each unknown i that this lane handles. `pivot` is the
// index of i in pivot order. `unit` is its scale factor, which is 1 in double precision. Several
// loads are issued together, so that their latencies overlap.
template <class Read, class Real, class Load, class Use>
__device__ void for_each_unknown(const PackedTables& tables, const Real* units, const Load& load,
                                 const Use& use) {
  constexpr int kBatch = 4;
#pragma unroll 1
  for (int first = threadIdx.x; first < tables.n; first += kBatch * kWarp) {
    int pivot[kBatch];
    decltype(load(0)) value[kBatch];
    float unit[kBatch];
#pragma unroll
    for (int j = 0; j < kBatch; ++j) {
      const int i = min(first + j * kWarp, tables.n - 1);
      pivot[j] = Read::table(tables.pivot_of + i);
      value[j] = load(i);
      unit[j] = std::is_same_v<Real, float> ? units[i] : 1;
    }
#pragma unroll
    for (int j = 0; j < kBatch; ++j) {
      if (first + j * kWarp < tables.n) use(first + j * kWarp, pivot[j], value[j], unit[j]);
    }
  }
}

// Solves for one block, whose right-hand side has the elements given(i), and calls take(i, value)
// for each unknown. `v` is shared memory for tables.work_values() doubles.
//
// In a kernel of its own, a ring of two chunks makes the solve up to 12% quicker than a rolled loop
// does. The integrator's kernel needs registers for its own work too, and the ring makes it spill
// them, which slows a whole step of the chemistry by 2 to 9%.
template <class Read = FromMemory, bool InOwnKernel = false, class Real, class Given, class Take>
__device__ void solve_by_terms(const PackedTables& tables, const Real* factors, double* v,
                               const Given& given, const Take& take) {
  const Real* inverses = factors + tables.multipliers;
  const Real* units = inverses + tables.n;
  static_assert(kMostPartials == kWarp);
  v[tables.n + threadIdx.x] = 0;
  for_each_unknown<Read>(tables, units, given, [&](int, int pivot, double value, float unit) {
    v[pivot] = value * unit;
  });
  __syncwarp();

  const auto load = [&](int chunk) { return Chunk<Read, Real>(tables, factors, chunk); };
  const auto apply = [&](const Chunk<Read, Real>& chunk) { chunk.apply(v); };
  if constexpr (InOwnKernel) {
    loading_ahead<2>(0, tables.chunks, 1, load, apply);
  } else {
    in_batches<1>(0, tables.chunks, 1, load).for_each(apply);
  }

  for_each_unknown<Read>(
      tables, units, [&](int i) { return inverses[i]; },
      [&](int i, int pivot, double inverse, float unit) {
        take(i, v[pivot] * inverse * inverse_unit(unit));
      });
}

template <class Real>
__global__ void __launch_bounds__(kWarp, at_most_resident(kWarp, kMostResidents))
    solve_packed(const __grid_constant__ PackedTables tables, BatchShape shape,
                 const Real* all_factors, const int* statuses,
                 const __grid_constant__ RightHandSides sides) {
  extern __shared__ __align__(16) double v[];
  const std::int64_t block = sides.in_turn(blockIdx.x / sides.count, shape.blocks);
  const RightHandSides::Side& side = sides.sides[blockIdx.x % sides.count];
  take_over_from_previous_kernel();
  const int status = statuses[block];
  solve_by_terms<FromMemory, /*InOwnKernel=*/true>(
      tables, all_factors + block * tables.length<Real>(), v,
      [&](int i) { return side.b[shape.at(block, i)]; },
      [&](int i, double value) { deliver(status, value, side.x + shape.at(block, i)); });
}

}  // namespace sungpu::cuda
