// Factors small blocks in registers.
//
// Lanes:   a group of Edge x Edge lanes owns a block, as a LaneTile.
// Memory:  a thread block stages its blocks' values in shared memory, and later writes their
//          factors out through the same workspace, so that both transfers are contiguous.
// Surplus: a group beyond the last block of the batch repeats that block's work, because every
//          thread must reach the barriers. Such a group stores nothing.
#pragma once

#include <cassert>

#include "batched/cuda/lane_tile.cuh"
#include "batched/cuda/tiles/check.cuh"
#include "batched/cuda/tiles/tables.cuh"
#include "core/cuda/staging.cuh"
#include "factors/cuda/measures.cuh"
#include "factors/single_precision.hpp"
#include "matrix/pattern.hpp"

namespace sungpu::cuda {

inline constexpr int kFactorThreads = 64;

// A block's values in shared memory.
struct StagedBlock {
  __device__ double shifted(unsigned position, bool on_diagonal) const {
    const double absent = on_diagonal ? a.implicit_diagonal : 0;
    return fma(a.scale, position != Positions::kNone ? values[position] : absent,
               on_diagonal ? a.shift : 0);
  }

  const MatrixView& a;
  const double* values;
};

// A LaneTile that can also load its entries before the elimination, and store them afterwards.
template <int Edge, int Tile, bool Symmetric>
class BlockTile : public LaneTile<Edge, Tile, Symmetric> {
  using Base = LaneTile<Edge, Tile, Symmetric>;
  using Base::c, Base::columns_in, Base::entry, Base::r;

 public:
  using Base::Base, Base::kLanes, Base::lane;

  __device__ void load(const Positions (&source)[Tile], StagedBlock block) {
#pragma unroll
    for (int a = 0; a < Tile; ++a) {
#pragma unroll
      for (int b = 0; b < columns_in(a); ++b) {
        entry[a][b] = block.shifted(source[a][b], a == b && r() == c());
      }
    }
  }

  __device__ void invert_pivots() {
    if (r() != c()) return;
#pragma unroll
    for (int t = 0; t < Tile; ++t) entry[t][t] = this->row(t) >= 0 ? reciprocal(entry[t][t]) : 1;
  }

  // Scales the factors of the block A into those of W A W^-1, where W = diag(units); see
  // factors/single_precision.hpp. Returns whether this lane's entries can be stored as floats.
  __device__ bool rescale(const float* units) {
    double divisor[Tile];
#pragma unroll
    for (int b = 0; b < Tile; ++b) divisor[b] = inverse_unit(units[max(this->column(b), 0)]);
    bool fits = true;
#pragma unroll
    for (int a = 0; a < Tile; ++a) {
      const double unit = units[max(this->row(a), 0)];
#pragma unroll
      for (int b = 0; b < Tile; ++b) {
        entry[a][b] *= unit * divisor[b];
        const bool is_inverse = a == b && r() == c();
        fits &= is_inverse ? single::holds_inverse(entry[a][b]) : single::holds(entry[a][b]);
      }
    }
    return fits;
  }

  template <class Real>
  __device__ void store(const Positions* destination, Real* factors) const {
#pragma unroll
    for (int a = 0; a < Tile; ++a) {
      const Positions positions = fetch(destination + a * kLanes + lane());
#pragma unroll
      for (int b = 0; b < columns_in(a); ++b) {
        if (positions[b] != Positions::kNone)
          factors[positions[b]] = static_cast<Real>(entry[a][b]);
      }
    }
  }
};

// The caller's pattern may list one (row, column) several times. For each such entry, this function
// adds up the duplicate values in shared memory, and stores the sum in the first of them.
__device__ inline void merge_duplicates(const TileTables& tables, const PatternView& pattern,
                                        int blocks, double* values) {
  for (int k = threadIdx.x; k < blocks * tables.repeated_count; k += kFactorThreads) {
    double* block_values = values + k / tables.repeated_count * pattern.slots;
    const int entry = tables.repeated[k % tables.repeated_count];
    block_values[pattern.first_slot(entry)] = MatrixView{pattern, block_values}.value(0, entry);
  }
  __syncthreads();
}

struct TileJob {
  int blocks;
  int look_ahead;  // how many blocks later a thread block starts, about when the current one ends
  double* factors;
  Weights weights;
};

template <int Edge, int Tile, bool Symmetric, int Residents>
__global__ void __launch_bounds__(kFactorThreads, Residents)
    factor_tiles(const __grid_constant__ TileTables tables, const __grid_constant__ MatrixView a,
                 FactorCheck check, const __grid_constant__ TileJob job, Report report) {
  using Lane = BlockTile<Edge, Tile, Symmetric>;
  constexpr int kGroups = kFactorThreads / Lane::kLanes;
  assert(blockDim.x == kFactorThreads && tables.n <= Edge * Tile);
  extern __shared__ __align__(16) double shared[];
  __shared__ __align__(16) double exchange[exchange_values(Edge, Tile)];
  __shared__ float all_units[Symmetric ? 1 : kGroups * Edge * Tile];

  const std::int64_t first = std::int64_t{blockIdx.x} * kGroups;
  const int blocks = static_cast<int>(min(std::int64_t{kGroups}, job.blocks - first));
  const int group = threadIdx.x / Lane::kLanes;
  const int own_block = min(group, blocks - 1);
  const bool single = !Symmetric && check.single;  // Symmetric factors are rounded afterwards.
  float* units = all_units + (Symmetric ? 0 : group * Edge * Tile);

  const Stage stage(shared, a.block_values(first), blocks * a.pattern.slots);
  Positions source[Tile];
#pragma unroll
  for (int t = 0; t < Tile; ++t) source[t] = fetch(tables.source + t * Lane::kLanes + Lane::lane());
  for (int k = Lane::lane(); single && k < tables.n; k += Lane::kLanes) {
    units[k] = job.weights.unit(first + own_block, tables.order[k]);
  }
  double* staged = stage.await();
  if (tables.repeated_count > 0) merge_duplicates(tables, a.pattern, blocks, staged);
  const StagedBlock block{a, staged + own_block * a.pattern.slots};

  Lane lane(tables.n);
  lane.load(source, block);
  __syncthreads();
  TileCheck<Edge, Tile, Symmetric, kGroups> measuring(lane, shared);
  measuring.measure_block(check.cholesky);
  const std::int64_t later = first + job.look_ahead;
  lane.eliminate(exchange);
  if (threadIdx.x == 0 && later + kGroups <= job.blocks) {
    prefetch(a.block_values(later), kGroups * a.pattern.slots);
  }
  int result = measuring.judge_factors(
      check, [&](const Measures& m) { return check.judge(m, tables.order, tables.n); });
  lane.invert_pivots();
  if (single && !all_in_group<Lane::kLanes>(lane.rescale(units))) result = block_status::kRejected;
  if (group < blocks && Lane::lane() == 0) report_status(report, first + group, result);
  __syncthreads();

  const int stride = tables.stride(single);
  double* factors = job.factors + first * stride;
  double* own = address_in(shared, factors) + group * stride;
  if (group < blocks && single) {
    auto* narrow = reinterpret_cast<float*>(own);
    lane.store(tables.destination, narrow);
    for (int k = Lane::lane(); k < tables.n; k += Lane::kLanes) {
      narrow[tables.factor_entries + k] = units[k];
    }
  } else if (group < blocks) {
    lane.store(tables.destination, own);
  }
  unstage(factors, shared, blocks * stride);
}

}  // namespace sungpu::cuda
