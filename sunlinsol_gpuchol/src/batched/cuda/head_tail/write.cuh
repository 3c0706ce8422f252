// Writes a block's factors from its workspace, in the layout of batched/cuda/packed_layout.hpp.
#pragma once

#include <type_traits>

#include "batched/cuda/head_tail/own_block.cuh"
#include "factors/cuda/reciprocal.cuh"

namespace sungpu::cuda {

template <class Index, int Threads, int Batch>
class FactorWrite : OwnBlock<Index, Threads, Batch> {
  using Own = OwnBlock<Index, Threads, Batch>;
  using Own::block_, Own::job_, Own::open_by_unknown, Own::pivot, Own::tables_, Own::workspace_;
  using Positions = PositionsOf<Index>;

 public:
  __device__ explicit FactorWrite(const Own& own) : Own(own) {}

  // These two start to load the tables that write() takes.
  __device__ auto open_ranks() const { return open_by_unknown(tables_.rank_of_unknown); }
  template <bool WithRows = false>
  __device__ auto open_origins() const {
    const int runs = ceil_div(tables_.packed.multipliers, kRun);
    return in_batches<Batch>(threadIdx.x / kWarp, runs, Threads / kWarp, [this](int run) {
      const int index = run * kWarp + threadIdx.x % kWarp;
      Entries entries{fetch(tables_.origin + index), fetch(tables_.origin_column + index)};
      if constexpr (WithRows) entries.rows = fetch(tables_.origin_row + index);
      return entries;
    });
  }

  // Returns whether the values that this thread wrote fit the range of a Real.
  template <class Ranks, class Origins, class Real>
  __device__ bool write(Ranks& ranks, Origins& origins, Real* all_factors) {
    constexpr bool kSingle = std::is_same_v<Real, float>;
    const PackedTables& layout = tables_.packed;
    Real* factors = all_factors + block_ * layout.length<Real>();
    // These two arrays reuse the memory of the check's vectors y and w, which are no longer needed.
    double* column_factor = workspace_.from(tables_.workspace.border);
    double* row_factor = column_factor + tables_.n + 1;
    if (threadIdx.x == 0) {
      // These three make the multiplier of a partial unknown.
      *workspace_.from(tables_.workspace.zero) = -1;
      column_factor[tables_.n] = row_factor[tables_.n] = 1;
    }

    bool fits = true;
    int i = threadIdx.x;
    ranks.for_each([&](int k) {
      column_factor[k] = reciprocal(pivot(k));
      factors[layout.multipliers + i] = static_cast<Real>(column_factor[k]);
      if constexpr (kSingle) {
        fits &= single::holds_inverse(column_factor[k]);
        const float unit = job_.weights.unit(block_, i);
        factors[layout.multipliers + tables_.n + i] = unit;
        row_factor[k] = unit;
        column_factor[k] *= inverse_unit(unit);
      }
      i += Threads;
    });
    __syncthreads();
    if constexpr (kSingle) {
      // Only this precision needs the rows, and loading them in advance would cost the other
      // registers.
      auto with_rows = open_origins<true>();
      return write_multipliers(with_rows, factors, column_factor, row_factor) && fits;
    } else {
      return write_multipliers(origins, factors, column_factor, row_factor) && fits;
    }
  }

 private:
  // Where a lane's multipliers of one run come from; see in_runs() in batched/cuda/positions.cuh.
  struct Entries {
    Positions origins;
    PositionsOf<std::uint16_t> columns, rows;
  };

  // Writes the entries of L D^-1 and U D^-1, with streaming stores (__stcs), which tell the cache
  // that the values will not be read soon. Ordinary stores would evict the values that other thread
  // blocks have prefetched into the L2 cache. With 159 unknowns, a Setup would then take 153 ns for
  // each block instead of 117.
  template <class Origins, class Real>
  __device__ bool write_multipliers(Origins& origins, Real* factors, const double* column_factor,
                                    const double* row_factor) {
    constexpr bool kSingle = std::is_same_v<Real, float>;
    const PackedTables& layout = tables_.packed;
    bool fits = true;
    int run = threadIdx.x / kWarp;
    origins.for_each([&](const Entries& entries) {
      const int start = run * kRun + threadIdx.x % kWarp;
      run += Threads / kWarp;
      double multipliers[Positions::kCount];
#pragma unroll
      for (int j = 0; j < Positions::kCount; ++j) {
        multipliers[j] =
            workspace_.at(entries.origins, j) *
            located(shared_address(column_factor), entries.columns.words[j / 2], j % 2);
        if constexpr (kSingle) multipliers[j] *= row_factor[entries.rows[j]];
        fits &= kSingle ? single::holds(multipliers[j]) : isfinite(multipliers[j]);
      }
      Real* first = factors + start;
#pragma unroll
      for (int j = 0; j < Positions::kCount; ++j) {
        if (j * kWarp < layout.multipliers - start) {
          __stcs(first + j * kWarp, static_cast<Real>(multipliers[j]));
        }
      }
    });
    return fits;
  }
};

}  // namespace sungpu::cuda
