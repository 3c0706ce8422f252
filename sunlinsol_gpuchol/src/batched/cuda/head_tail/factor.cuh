// Factors blocks that have a sparse head and a dense tail; see symbolic/head_tail.hpp.
//
// A thread block owns one block, and keeps it in its workspace, laid out as in symbolic/plan.hpp.
// It
//   1. scatters the values into the workspace, and measures them for the check,
//   2. completes the head's rows and columns, by a list of updates,
//   3. loads the tail's square into registers, and subtracts the head's product on tensor cores,
//   4. eliminates the tail in those registers, as a LaneTile,
//   5. measures the factors, and writes them out as packed factors; see packed_layout.hpp.
// Step 3 multiplies mostly zeros, but it reads each operand only once. Doing that work by a list of
// updates, as in step 2, would access the workspace five times for every update.
#pragma once

#include <cassert>
#include <type_traits>

#include "batched/cuda/head_tail/check.cuh"
#include "batched/cuda/head_tail/idioms.cuh"
#include "batched/cuda/head_tail/tables.cuh"
#include "batched/cuda/head_tail/tensor_core.cuh"
#include "batched/cuda/lane_tile.cuh"
#include "core/cuda/staging.cuh"
#include "factors/block_list.hpp"
#include "factors/cuda/measures.cuh"
#include "factors/single_precision.hpp"

namespace sungpu::cuda {

template <class Index>
struct HeadTailJob {
  HeadTailTables<Index> tables;
  PackedTables layout;
  MatrixView a;
  Weights weights;
  FactorCheck check;
  Report report;
  BlockList list;
  std::int64_t first = 0;        // the place in the list of the launch's first thread block
  double* workspaces = nullptr;  // one for each thread block; null if they are in shared memory
  void* all_factors = nullptr;
  bool single = false;
};

template <class Index, int Edge, int Tile>
class BlockFactoriser {
 public:
  __device__ BlockFactoriser(const HeadTailJob<Index>& job, std::int64_t block, double* shared)
      : job_(job),
        tables_(job.tables),
        block_(block),
        workspace_(kWorkspaceOnChip<Index>
                       ? shared
                       : job.workspaces + std::int64_t{blockIdx.x} * tables_.workspace.end),
        exchange_(kWorkspaceOnChip<Index> ? workspace_ + tables_.workspace.tail_border : shared),
        check_(tables_, workspace_,
               kWorkspaceOnChip<Index> ? workspace_ + tables_.workspace.border : shared) {}

  // Returns the block's status.
  __device__ int run() {
    load();
    typename Check::OwnRows own_rows;
    check_.measure_block(own_rows);
    finish_head();
    Tail tail(tables_.tail_size);
    take_tail(tail);
    subtract_head(tail);
    tail.eliminate(exchange_);
    put_back(tail);
    const int result = check_.judge_factors(own_rows, job_.check, job_.single);
    const bool fits = job_.single ? write(static_cast<float*>(job_.all_factors))
                                  : write(static_cast<double*>(job_.all_factors));
    return all_in_group<kThreads>(fits) ? result : block_status::kRejected;
  }

 private:
  static constexpr int kThreads = Edge * Edge;
  static constexpr int kRunsAtOnce = Tile >= 5 && Edge == 8 ? 3 : 2;
  static constexpr int kPairs = (Tile + 1) / 2;
  using Check = HeadTailCheck<Index, kThreads>;
  using Tail = LaneTile<Edge, Tile>;
  using Positions = PositionsOf<Index>;

  __device__ bool exists(unsigned position) const {
    return position != unsigned(tables_.workspace.zero);
  }

  __device__ bool is_in_border(unsigned position) const {
    return position > unsigned(tables_.workspace.zero);
  }

  __device__ void store_if(bool wanted, unsigned position, double value) {
    if constexpr (kWorkspaceOnChip<Index>) {
      store_shared_if(wanted, workspace_ + position, value);
    } else if (wanted) {
      workspace_[position] = value;
    }
  }

  // Works through a table that in_runs() has arranged; see batched/cuda/positions.cuh. For each run
  // of kRun elements that falls to this warp, it calls use(load(index, first)). `index` locates
  // this lane's Positions in the table, and `first` is the lane's first element in the original
  // list.
  template <class Load, class Use>
  __device__ static void for_each_run(int elements, const Load& load, const Use& use) {
    const int lane = threadIdx.x % kWarp;
    loading_ahead<kRunsAtOnce>(
        threadIdx.x / kWarp, ceil_div(elements, kRun), kThreads / kWarp,
        [&](int run) { return load(run * kWarp + lane, run * kRun + lane); }, use);
  }

  __device__ void load() {
    const MatrixView& a = job_.a;
    const double* values = a.block_values(block_);
    const double scale = a.scale_of(block_);
    if (threadIdx.x == 0) prefetch(values, a.pattern.slots);
    for (int k = threadIdx.x; k <= tables_.workspace.zero; k += kThreads) workspace_[k] = 0;
    __syncthreads();

    struct Slots {
      Positions positions;
      double values[Positions::kCount];
    };
    for_each_run(
        a.pattern.slots,
        [&](int index, int first) {
          Slots slots{fetch(tables_.slot_position + index)};
#pragma unroll
          for (int j = 0; j < Positions::kCount; ++j) {
            if (j * kWarp < a.pattern.slots - first) {
              slots.values[j] = __ldcs(values + first + j * kWarp);
            }
          }
          return slots;
        },
        [&](const Slots& slots) {
#pragma unroll
          for (int j = 0; j < Positions::kCount; ++j) {
            store_if(exists(slots.positions[j]), slots.positions[j], scale * slots.values[j]);
          }
        });
    for (int k = threadIdx.x; k < tables_.irregular_count; k += kThreads) {
      const auto [entry, position] = tables_.irregular[k];
      workspace_[position] = scale * a.value(block_, entry);
    }
    __syncthreads();

    if (a.shift == 0) return;
    if (a.mass != nullptr) {
      add_mass();
    } else {
      for (int k = threadIdx.x; k < tables_.n; k += kThreads) workspace_[k] += a.shift;
    }
    __syncthreads();
  }

  __device__ void add_mass() {
    const MatrixView& a = job_.a;
#pragma unroll 1
    for (int slot = threadIdx.x; slot < a.pattern.slots; slot += kThreads) {
      const double value = a.mass[slot];
      if (value == 0) continue;
      const Positions& positions = tables_.slot_position[slot / kRun * kWarp + slot % kWarp];
      workspace_[positions[slot % kRun / kWarp]] += a.shift * value;
    }
  }

  __device__ void finish_head() {
    loading_ahead<3>(
        0, tables_.head_steps, 1,
        [&](int step) { return fetch(tables_.head + step * kThreads + threadIdx.x); },
        [&](const Positions& positions) {
          double term[kUpdatesForEachThread];
          double before[kUpdatesForEachThread];
#pragma unroll
          for (int j = 0; j < kUpdatesForEachThread; ++j) {
            const auto value = [&](int k) { return workspace_[positions[4 * j + k]]; };
            before[j] = value(0);
            term[j] = value(1) * (value(2) * reciprocal(value(3)));
          }
#pragma unroll
          for (int j = 0; j < kUpdatesForEachThread; ++j) {
            const unsigned target = positions[4 * j];
            store_if(exists(target), target,
                     before[j] + (is_in_border(target) ? fabs(term[j]) : -term[j]));
          }
          __syncthreads();
        });
  }

  template <class Visit>
  __device__ void for_each_in_square(Tail& tail, const Visit& visit) const {
#pragma unroll
    for (int a = 0; a < Tile; ++a) {
      const Positions positions = fetch(tables_.square + a * kThreads + threadIdx.x);
#pragma unroll
      for (int b = 0; b < Tile; ++b) visit(tail.entry[a][b], positions[b]);
    }
  }

  __device__ symbolic::BorderEntry& tail_border(int k) const {
    return reinterpret_cast<symbolic::BorderEntry*>(workspace_ + tables_.workspace.tail_border)[k];
  }

  // Returns the y of row k of the tail in the workspace, or the row's plain y if this lane computes
  // that instead. factors/factor_check.hpp defines both.
  __device__ double& y_of(int k) const {
    return Tail::has_plain_y() ? tail_border(k).plain_y : tail_border(k).y;
  }

  __device__ void take_tail(Tail& tail) const {
    for_each_in_square(tail,
                       [&](double& entry, unsigned position) { entry = workspace_[position]; });
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      tail.border_column[t] = y_of(max(tail.row(t), 0));
      tail.border_row[t] = tail_border(max(tail.column(t), 0)).w;
    }
    __syncthreads();
  }

  // On the tensor cores, adds the product l0 u to row a of the lanes' tiles, and l1 u to row a + 1.
  // It also adds |l0| y to border_column[a], and |l1| y to border_column[a + 1].
  __device__ static void multiply_rows(Tail& tail, int a, double l0, double l1,
                                       const double (&u)[kPairs], double y) {
    const auto both = [&](double upper, double lower, double b, Sums first, Sums second) {
      a + 1 < Tile ? multiply_add(upper, lower, b, first, second) : multiply_add(upper, b, first);
    };
    const int next = min(a + 1, Tile - 1);
#pragma unroll
    for (int p = 0; p < kPairs; ++p) {
      double unused[2] = {};
      const auto sums = [&](int row, double& spare) {
        return Sums{tail.entry[row][2 * p], 2 * p + 1 < Tile ? tail.entry[row][2 * p + 1] : spare};
      };
      both(l0, l1, u[p], sums(a, unused[0]), sums(next, unused[1]));
    }
    double unused[2] = {};
    both(fabs(l0), fabs(l1), y, {tail.border_column[a], unused[0]},
         {tail.border_column[next], unused[1]});
  }

  __device__ void subtract_head(Tail& tail) const {
    const int row_lane = Tail::r() * kPanelPivots + threadIdx.x % kPanelPivots;
    const int column_lane = Tail::c() / 4 * kWarp + threadIdx.x % kWarp;
    struct Panel {
      Positions rows, columns;
    };
    loading_ahead<2>(
        0, tables_.panels, 1,
        [&](int panel) {
          return Panel{
              fetch(tables_.panel_rows + panel * Edge * kPanelPivots + row_lane),
              fetch(tables_.panel_columns + panel * 2 * Edge * kPanelPivots + column_lane)};
        },
        [&](const Panel& panel) {
          const double pivot = workspace_[panel.columns[kPanelPivotIndex]];
          const double y = workspace_[panel.columns[kPanelYIndex]];
          const double w = workspace_[panel.columns[kPanelWIndex]];
          double u[kPairs], l[2 * kPairs] = {};
#pragma unroll
          for (int p = 0; p < kPairs; ++p) u[p] = workspace_[panel.columns[p]];
#pragma unroll
          for (int a = 0; a < Tile; ++a) l[a] = workspace_[panel.rows[a]];
          // Without this barrier the compiler saves registers by moving each load above down to its
          // use. The warp would then wait for device memory five times for each panel of pivots,
          // instead of once.
          if constexpr (!kWorkspaceOnChip<Index>) __syncwarp();

          const double factor = -reciprocal(pivot);
#pragma unroll
          for (int p = 0; p < kPairs; ++p) {
            u[p] *= factor;
            double unused = 0;
            multiply_add(
                w, fabs(u[p]),
                {tail.border_row[2 * p], 2 * p + 1 < Tile ? tail.border_row[2 * p + 1] : unused});
          }
#pragma unroll
          for (int a = 0; a < Tile; a += 2) {
            multiply_rows(tail, a, l[a], l[a + 1], u, y * fabs(factor));
          }
        });
  }

  __device__ void put_back(Tail& tail) {
    for_each_in_square(tail, [&](double entry, unsigned position) {
      store_if(exists(position), position, entry);
    });
    __syncthreads();  // The stores below may overwrite `exchange_`, so its readers must finish.
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      if (Tail::c() < 2 && tail.row(t) >= 0) y_of(tail.row(t)) = tail.border_column[t];
      if (Tail::r() == 0 && tail.column(t) >= 0) tail_border(tail.column(t)).w = tail.border_row[t];
    }
    __syncthreads();
  }

  // Writes the factors to device memory, in the layout of packed_layout.hpp. Returns whether the
  // values that this thread wrote fit the range of a Real.
  template <class Real>
  __device__ bool write(Real* all_factors) {
    constexpr bool kSingle = std::is_same_v<Real, float>;
    const PackedTables& layout = job_.layout;
    Real* factors = all_factors + block_ * layout.length<Real>();
    // These two arrays reuse the memory of the check's vectors y and w, which are no longer needed.
    double* column_factor = workspace_ + tables_.workspace.border;
    double* row_factor = column_factor + tables_.n;

    bool fits = true;
    for (int i = threadIdx.x; i < tables_.n; i += kThreads) {
      const int k = layout.pivot_of[i];
      column_factor[k] = reciprocal(workspace_[k]);
      factors[layout.multipliers + i] = static_cast<Real>(column_factor[k]);
      if constexpr (kSingle) {
        fits &= single::holds_inverse(column_factor[k]);
        const float unit = job_.weights.unit(block_, i);
        factors[layout.multipliers + tables_.n + i] = unit;
        row_factor[k] = unit;
        column_factor[k] *= inverse_unit(unit);
      }
    }
    __syncthreads();
    return write_multipliers(factors, column_factor, row_factor) && fits;
  }

  // Writes the entries of L D^-1 and U D^-1, with streaming stores (__stcs), which tell the cache
  // that the values will not be read soon. Ordinary stores would evict the values that other thread
  // blocks have prefetched into the L2 cache. With 159 unknowns, a Setup would then take 153 ns for
  // each block instead of 117.
  template <class Real>
  __device__ bool write_multipliers(Real* factors, const double* column_factor,
                                    const double* row_factor) {
    constexpr bool kSingle = std::is_same_v<Real, float>;
    const PackedTables& layout = job_.layout;
    struct Entries {
      int first;
      PositionsOf<std::uint32_t> origins;
      PositionsOf<std::uint16_t> rows;
    };
    bool fits = true;
    for_each_run(
        layout.multipliers,
        [&](int index, int first) {
          Entries entries{first, fetch(layout.origin + index)};
          if constexpr (kSingle) entries.rows = fetch(layout.row + index);
          return entries;
        },
        [&](const Entries& entries) {
          double multipliers[Positions::kCount];
#pragma unroll
          for (int j = 0; j < Positions::kCount; ++j) {
            const unsigned origin = entries.origins[j];
            multipliers[j] = workspace_[origin / PackedTerm::kMostUnknowns] *
                             column_factor[origin % PackedTerm::kMostUnknowns];
            if constexpr (kSingle) multipliers[j] *= row_factor[entries.rows[j]];
            fits &= kSingle ? single::holds(multipliers[j]) : isfinite(multipliers[j]);
          }
          Real* first = factors + entries.first;
#pragma unroll
          for (int j = 0; j < Positions::kCount; ++j) {
            if (j * kWarp < layout.multipliers - entries.first) {
              __stcs(first + j * kWarp, static_cast<Real>(multipliers[j]));
            }
          }
        });
    return fits;
  }

  const HeadTailJob<Index>& job_;
  const HeadTailTables<Index>& tables_;
  std::int64_t block_;
  double* workspace_;
  double* exchange_;
  Check check_;
};

template <class Index, int Edge, int Tile, int Residents>
__global__ void __launch_bounds__(Edge* Edge, Residents)
    factor_head_and_tail(const __grid_constant__ HeadTailJob<Index> job) {
  assert(blockDim.x == Edge * Edge && job.tables.tail_size <= Edge * Tile);
  extern __shared__ __align__(16) double shared[];
  if (job.list.ends_before(job.first + blockIdx.x)) return;
  const std::int64_t block = job.list[job.first + blockIdx.x];
  const int result = BlockFactoriser<Index, Edge, Tile>(job, block, shared).run();
  if (threadIdx.x == 0) report_status(job.report, block, result);
}

}  // namespace sungpu::cuda
