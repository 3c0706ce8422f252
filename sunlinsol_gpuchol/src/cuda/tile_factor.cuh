// Factors small blocks in registers.
//
// Lanes:   Side x Side lanes own a block. Lane (r, c) holds the entries (r + a Side, c + b Side),
//          a, b < Tile. Being cyclic, that keeps all lanes busy to the last pivot. Being square, it
//          has a lane receive 2 Tile values for Tile^2 updates; a lane per row receives one each.
// Memory:  a thread block stages its blocks' values in shared memory, and their factors leave
//          through the same room, so that both transfers are contiguous.
// Tail:    groups past the last block repeat it, to stay in the barriers, and store nothing.
#pragma once

#include <climits>

#include "block_health.hpp"
#include "cuda/reciprocal.cuh"
#include "cuda/tile_tables.cuh"
#include "pattern.hpp"
#include "runtime/cuda.cuh"
#include "runtime/staging.cuh"

namespace sungpu::cuda {

inline constexpr int kFactorThreads = 64;

// One lane's share of a block. If Symmetric, the tiles above the diagonal are never touched, and so
// take no registers.
template <int Side, int Tile, bool Symmetric>
class LaneTile {
 public:
  static constexpr int kLanes = Side * Side;
  static constexpr int kGroups = kFactorThreads / kLanes;

  __device__ explicit LaneTile(int n) : padding_(Side * Tile - n) {}

  __device__ static int group() { return threadIdx.x / kLanes; }
  __device__ static int lane() { return threadIdx.x % kLanes; }

  __device__ void load(const Places (&source)[Tile], const double* values, double implicit) {
    for_each_entry([&](int a, int b) {
      entry_[a][b] = original(source[a][b], values, a == b && r() == c() ? implicit : 0);
    });
  }

  __device__ void eliminate() {
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
#pragma unroll 2
      for (int q = max(0, padding_ - t * Side); q < Side; ++q) subtract(t, q);
    }
  }

  // Tests and inverts this lane's pivots. Returns the first that fails, kNotFinite, or INT_MAX.
  __device__ int finish_pivots(const Places* source, const double* values, double implicit,
                               PivotTest test) {
    int first_bad = INT_MAX;
    if (r() != c()) return first_bad;
#pragma unroll
    for (int t = Tile - 1; t >= 0; --t) {
      const int pivot = t * Side + r() - padding_;
      const double before = original(source[t * kLanes + lane()][t], values, implicit);
      if (pivot >= 0 && !test.accepts(entry_[t][t], before, subtracted_[t])) {
        first_bad = min(first_bad, isfinite(before) ? pivot : verdict::kNotFinite);
      }
      entry_[t][t] = reciprocal(entry_[t][t]);
    }
    return first_bad;
  }

  __device__ void store(const Places* destination, double* factors) const {
#pragma unroll
    for (int a = 0; a < Tile; ++a) {
      const Places places = fetch(destination + a * kLanes + lane());
#pragma unroll
      for (int b = 0; b < columns_in(a); ++b) {
        if (places[b] != Places::kNone) factors[places[b]] = entry_[a][b];
      }
    }
  }

 private:
  __device__ static int r() { return lane() % Side; }
  __device__ static int c() { return lane() / Side; }
  __device__ static constexpr int columns_in(int a) { return Symmetric ? a + 1 : Tile; }

  __device__ static double original(unsigned place, const double* values, double if_absent) {
    return place != Places::kNone ? values[place] : if_absent;
  }

  template <class Visit>
  __device__ static void for_each_entry(const Visit& visit) {
#pragma unroll
    for (int a = 0; a < Tile; ++a) {
#pragma unroll
      for (int b = 0; b < columns_in(a); ++b) visit(a, b);
    }
  }

  // Returns column(a, i): what lane (i, q) holds in tile (a, t). Within a warp that is a shuffle.
  // Across two it goes through shared memory, in pairs, and in two copies that alternate so that
  // one barrier a pivot is enough.
  __device__ auto share_column(int t, int q) const {
    if constexpr (kLanes <= kWarp) {
      return
          [=](int a, int i) { return __shfl_sync(kWholeWarp, entry_[a][t], q * Side + i, kLanes); };
    } else {
      __shared__ __align__(16) double copies[2][(Tile + 1) / 2][Side][2];
      auto& copy = copies[q % 2];
      if (c() == q) {
#pragma unroll
        for (int a = t; a < Tile; ++a) copy[a / 2][r()][a % 2] = entry_[a][t];
      }
      __syncthreads();
      return [&copy](int a, int i) { return copy[a / 2][i][a % 2]; };
    }
  }

  // The rank-one update by pivot t Side + q. In tile t, rows and columns up to q are final, and get
  // a factor of zero.
  __device__ void subtract(int t, int q) {
    double u[Tile];
    if constexpr (!Symmetric) {
#pragma unroll
      for (int b = t; b < Tile; ++b) u[b] = __shfl_sync(kWholeWarp, entry_[t][b], q, Side);
    }
    const auto column = share_column(t, q);
    const double inverse = reciprocal(column(t, q));
#pragma unroll
    for (int b = t; b < Tile; ++b) u[b] = (Symmetric ? column(b, c()) : u[b]) * inverse;
    if (c() <= q) u[t] = 0;
#pragma unroll
    for (int a = t; a < Tile; ++a) {
      double l = column(a, r());
      if (a == t && r() <= q) l = 0;
#pragma unroll
      for (int b = t; b < columns_in(a); ++b) entry_[a][b] -= l * u[b];
      subtracted_[a] += fabs(l) * fabs(u[a]);
    }
  }

  int padding_;
  double entry_[Tile][Tile];
  double subtracted_[Tile] = {};  // for the pivot test; meaningful where r = c
};

// Sums each repeated entry into its first slot.
__device__ inline void merge_duplicates(const TileTables& tables, const PatternView& pattern,
                                        int blocks, double* values) {
  for (int k = threadIdx.x; k < blocks * tables.repeated_count; k += kFactorThreads) {
    double* block_values = values + k / tables.repeated_count * pattern.slots;
    const int entry = tables.repeated[k % tables.repeated_count];
    block_values[pattern.first_slot(entry)] = MatrixView{pattern, block_values}.value(0, entry);
  }
  __syncthreads();
}

// The slow path, which the whole thread block takes if any of its pivots failed: a value that is
// not finite always spoils a pivot, since every entry takes part in updating one.
template <int Lanes>
__device__ int diagnose(const TileTables& tables, int first_bad, const double* values,
                        const PatternView& pattern) {
  __shared__ int worst[kFactorThreads / Lanes];
  int& group_worst = worst[threadIdx.x / Lanes];
  if (threadIdx.x % Lanes == 0) group_worst = INT_MAX;
  __syncthreads();
  for (int k = threadIdx.x % Lanes; k < pattern.slots; k += Lanes) {
    if (!isfinite(values[k]) && !pattern.padding(k)) first_bad = verdict::kNotFinite;
  }
  atomicMin(&group_worst, first_bad);
  __syncthreads();
  if (group_worst == INT_MAX) return verdict::kFactored;
  return group_worst < 0 ? group_worst : verdict::bad_pivot(tables.order[group_worst]);
}

template <int Side, int Tile, bool Symmetric, int Residents>
__global__ void __launch_bounds__(kFactorThreads, Residents)
    factor_tiles(const __grid_constant__ TileTables tables, const __grid_constant__ MatrixView a,
                 int batch_blocks, PivotTest test, double* __restrict__ factors, Report report) {
  using Lane = LaneTile<Side, Tile, Symmetric>;
  extern __shared__ __align__(16) double shared[];

  const std::int64_t first = std::int64_t{blockIdx.x} * Lane::kGroups;
  const int blocks = static_cast<int>(min(std::int64_t{Lane::kGroups}, batch_blocks - first));
  const bool active = Lane::group() < blocks;
  const int slots = a.pattern.slots;

  const Stage stage(shared, a.block_values(first), blocks * slots);
  Places source[Tile];
#pragma unroll
  for (int t = 0; t < Tile; ++t) source[t] = fetch(tables.source + t * Lane::kLanes + Lane::lane());
  double* staged = stage.await();
  if (tables.repeated_count > 0) merge_duplicates(tables, a.pattern, blocks, staged);
  const double* values = staged + min(Lane::group(), blocks - 1) * slots;

  Lane lane(tables.n);
  lane.load(source, values, a.implicit_diagonal);
  lane.eliminate();
  const int first_bad = lane.finish_pivots(tables.source, values, a.implicit_diagonal, test);

  int result = verdict::kFactored;
  if (__syncthreads_or(first_bad != INT_MAX)) {
    result = diagnose<Lane::kLanes>(tables, first_bad, values, a.pattern);
    if (threadIdx.x == 0) report.alarms->failed = 1;
  }
  if (active && Lane::lane() == 0) report.verdicts[first + Lane::group()] = result;

  factors += first * tables.factor_entries;
  if (active) {
    lane.store(tables.destination,
               place_in(shared, factors) + Lane::group() * tables.factor_entries);
  }
  unstage(factors, shared, blocks * tables.factor_entries);
}

}  // namespace sungpu::cuda
