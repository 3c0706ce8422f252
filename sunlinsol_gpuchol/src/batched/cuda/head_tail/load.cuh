// Loads a block into its workspace, and forms scale * A + shift * I there; see tables.cuh.
#pragma once

#include "batched/cuda/head_tail/own_block.cuh"
#include "core/cuda/staging.cuh"

namespace sungpu::cuda {

template <class Index, int Threads, int Batch, bool MaySkew>
class BlockLoad : OwnBlock<Index, Threads, Batch> {
  using Own = OwnBlock<Index, Threads, Batch>;
  using Own::block_, Own::first_staged, Own::job_, Own::open_by_unknown, Own::pivot, Own::spilled,
      Own::tables_, Own::workspace_;

 public:
  // Starts the copy of the values.
  __device__ BlockLoad(const Own& own, double* shared)
      : Own(own), stage_(shared, first_staged(), job_.a.pattern.slots - unstaged()) {}

  // Ends with a barrier.
  __device__ void finish() const {
    const MatrixView& a = job_.a;
    const WorkspaceLayout& layout = tables_.workspace;
    const double scale = a.scale_of(block_), shift = a.mass == nullptr ? a.shift : 0;
    if constexpr (MaySkew || !kWorkspaceOnChip<Index>) load_unstaged(scale);
    for (int k = layout.position_of(a.pattern.slots) + threadIdx.x; k <= layout.zero;
         k += Threads) {
      workspace_[k] = 0;
    }
    auto diagonal = open_by_unknown(tables_.loaded_diagonal);
    stage_.await();

    if (scale != 1 || a.mass != nullptr) {
#pragma unroll 8
      for (int k = unstaged() + threadIdx.x; k < a.pattern.slots; k += Threads) {
        double& value = *workspace_.from(k);
        value = scaled(value, scale, k);
      }
      __syncthreads();
    }
    int rank = threadIdx.x;
    diagonal.for_each([&](int position) {
      if (position >= 0) {
        pivot(rank) = workspace_[position] + shift;
        workspace_[position] = 0;
      }
      rank += Threads;
    });
    for (int k = threadIdx.x; k < tables_.irregular_count; k += Threads) {
      const auto [entry, position, on_diagonal] = tables_.irregular[k];
      workspace_[position] = scale * a.value(block_, entry) + (on_diagonal ? shift : 0);
    }
    __syncthreads();
  }

  // The thread block that takes this one's place will then find its values in the L2 cache.
  __device__ void prefetch_later_block() const {
    const std::int64_t later = job_.first + blockIdx.x + job_.look_ahead;
    if (!kWorkspaceOnChip<Index> || threadIdx.x > 0 || job_.list.ends_before(later)) return;
    prefetch(job_.a.block_values(job_.list[later]), job_.a.pattern.slots);
  }

 private:
  __device__ double scaled(double value, double scale, int slot) const {
    const MatrixView& a = job_.a;
    return a.mass == nullptr ? scale * value : scale * value + a.shift * __ldg(a.mass + slot);
  }

  // The number of values that one copy cannot load, because they spill or have gaps between them.
  __device__ int unstaged() const {
    const int slots = job_.a.pattern.slots;
    return MaySkew && tables_.workspace.skewed ? slots : min(slots, spilled());
  }

  __device__ void load_unstaged(double scale) const {
    const double* values = job_.a.block_values(block_);
    if (threadIdx.x == 0) prefetch(values, unstaged());
    int slot = threadIdx.x;
    in_batches<(Batch > 1 ? 16 : 4)>(slot, unstaged(), Threads, [&](int k) {
      return __ldcs(values + k);
    }).for_each([&](double value) {
      workspace_[tables_.workspace.position_of(slot)] = scaled(value, scale, slot);
      slot += Threads;
    });
  }

  Stage stage_;
};

}  // namespace sungpu::cuda
