// Factors blocks that have a sparse head and a dense tail; see symbolic/head_tail.hpp.
//
// A thread block owns one block, and keeps it in its workspace, which tables.cuh lays out. It
//   1. copies the values into the workspace, and measures them for the check,
//   2. completes the head's rows and columns, by a list of updates,
//   3. loads the tail's square into registers, and subtracts the head's product on tensor cores,
//   4. eliminates the tail in those registers, as a LaneTile,
//   5. measures the factors, and writes them out as packed factors; see packed_layout.hpp.
#pragma once

#include <cassert>

#include "batched/cuda/head_tail/check.cuh"
#include "batched/cuda/head_tail/load.cuh"
#include "batched/cuda/head_tail/product.cuh"
#include "batched/cuda/head_tail/write.cuh"
#include "factors/cuda/measures.cuh"

namespace sungpu::cuda {

template <class Index, int Edge, int Tile, int Batch, int Panels>
class BlockFactoriser : OwnBlock<Index, Edge * Edge, Batch> {
  using Own = OwnBlock<Index, Edge * Edge, Batch>;
  using Own::exists, Own::job_, Own::tables_, Own::tail_border, Own::workspace_;

 public:
  using Own::Own;

  // Returns the block's status. Each phase's table is opened during an earlier phase, or the phase
  // would begin with a wait for it.
  __device__ int run(double* shared) {
    constexpr bool kMaySkew = Edge * Tile >= WorkspaceLayout::kLeastTailToSkew;
    const BlockLoad<Index, kThreads, Batch, kMaySkew> load(*this, shared);
    Check check(tables_, workspace_);
    auto columns_of_a = Check::open(tables_.columns_of_a);
    auto rows_of_a = Check::open(tables_.rows_of_a);
    load.finish();
    typename Check::OwnRows own_rows;
    check.measure_block(columns_of_a, rows_of_a, own_rows);

    const HeadProduct<Index, Edge, Tile, Batch> product(*this);
    auto steps = open_head();
    auto panels = product.template open<Panels>();
    finish_head(steps);

    Tail tail(tables_.tail_size);
    take_tail(tail);
    product.subtract(panels, tail);
    take_border(tail);
    double* exchange = workspace_.from(tables_.workspace.tail_border);
    tail.eliminate(exchange + shared_address(exchange) / sizeof(double) % 2);
    auto rows = check.open_own_rows(own_rows);
    put_back(tail);
    load.prefetch_later_block();

    FactorWrite<Index, kThreads, Batch> output(*this);
    auto ranks = output.open_ranks();
    auto origins = output.open_origins();
    const int result = check.judge_factors(rows, own_rows, job_.check);
    const bool fits = job_.check.single
                          ? output.write(ranks, origins, static_cast<float*>(job_.all_factors))
                          : output.write(ranks, origins, static_cast<double*>(job_.all_factors));
    return all_in_group<kThreads>(fits) ? result : block_status::kRejected;
  }

 private:
  static constexpr int kThreads = Edge * Edge;
  using Check = HeadTailCheck<Index, kThreads, Batch>;
  using Tail = LaneTile<Edge, Tile>;
  using Positions = PositionsOf<Index>;

  __device__ bool is_in_border(unsigned position) const {
    return position > unsigned(tables_.workspace.zero);
  }

  __device__ void store_if_exists(const Positions& positions, int k, double value) {
    if constexpr (kWorkspaceOnChip<Index>) {
      store_shared_if(exists(positions[k]), &workspace_.at(positions, k), value);
    } else if (exists(positions[k])) {
      workspace_.at(positions, k) = value;
    }
  }

  __device__ auto open_head() const {
    return in_batches<Batch>(0, tables_.head_steps, 1, [this](int step) {
      return fetch(tables_.head + step * kThreads + threadIdx.x);
    });
  }

  template <class Steps>
  __device__ void finish_head(Steps& steps) {
    steps.for_each([&](const Positions& positions) {
      double term[kUpdatesForEachThread];
      double before[kUpdatesForEachThread];
#pragma unroll
      for (int j = 0; j < kUpdatesForEachThread; ++j) {
        const auto value = [&](int k) { return workspace_.at(positions, 4 * j + k); };
        before[j] = value(0);
        term[j] = value(1) * (value(2) * reciprocal(value(3)));
      }
#pragma unroll
      for (int j = 0; j < kUpdatesForEachThread; ++j) {
        const bool adds_size = is_in_border(positions[4 * j]);
        store_if_exists(positions, 4 * j, before[j] + (adds_size ? fabs(term[j]) : -term[j]));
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
      for (int b = 0; b < Tile; ++b) visit(tail.entry[a][b], positions, b);
    }
  }

  // Returns the y of row k of the tail in the workspace, or the row's plain y if this lane computes
  // that instead. factors/factor_check.hpp defines both.
  __device__ double& y_of(int k) const {
    return Tail::has_plain_y() ? tail_border(k).plain_y : tail_border(k).y;
  }

  __device__ void take_tail(Tail& tail) const {
    for_each_in_square(tail, [&](double& entry, const Positions& positions, int b) {
      entry = workspace_.at(positions, b);
    });
  }

  __device__ void take_border(Tail& tail) const {
    __syncthreads();
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      tail.border_column[t] = y_of(max(tail.row(t), 0));
      tail.border_row[t] = tail_border(max(tail.column(t), 0)).w;
    }
    __syncthreads();
  }

  __device__ void put_back(Tail& tail) {
    for_each_in_square(tail, [&](double entry, const Positions& positions, int b) {
      store_if_exists(positions, b, entry);
    });
    __syncthreads();  // The stores below overwrite what the elimination exchanges.
#pragma unroll
    for (int t = 0; t < Tile; ++t) {
      if (Tail::c() < 2 && tail.row(t) >= 0) y_of(tail.row(t)) = tail.border_column[t];
      if (Tail::r() == 0 && tail.column(t) >= 0) tail_border(tail.column(t)).w = tail.border_row[t];
    }
    __syncthreads();
  }
};

template <class Index, int Edge, int Tile, int Residents>
__global__ void __launch_bounds__(Edge* Edge, Residents)
    factor_head_and_tail(const __grid_constant__ HeadTailJob<Index> job) {
  assert(blockDim.x == Edge * Edge && job.tables.tail_size <= Edge * Tile);
  extern __shared__ __align__(16) double shared[];
  if (job.list.ends_before(job.first + blockIdx.x)) return;
  const std::int64_t block = job.list[job.first + blockIdx.x];

  // The tail needs its registers only for a while, and the other phases use them to load ahead.
  // These sizes were the fastest for the chemical mechanisms, on an H100.
  constexpr int kRegisters = 65536 / (Edge * Edge * Residents);
  constexpr int kSpare = kRegisters - 2 * Tile * Tile;
  constexpr int kBatch = kSpare < 60 ? 1 : kRegisters < 160 || Edge > 8 ? 2 : 5;
  constexpr int kPanels = kSpare < 100 ? 1 : kSpare < 130 ? 2 : 4;
  const int result =
      BlockFactoriser<Index, Edge, Tile, kBatch, kPanels>(job, block, shared).run(shared);
  if (threadIdx.x == 0) report_status(job.report, block, result);
}

}  // namespace sungpu::cuda
