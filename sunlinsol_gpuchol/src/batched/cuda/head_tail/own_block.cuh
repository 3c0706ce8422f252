// What every phase of the factorisation in factor.cuh knows of its thread block's block.
#pragma once

#include "batched/cuda/head_tail/tables.cuh"
#include "factors/block_list.hpp"
#include "factors/factor_check.hpp"
#include "factors/single_precision.hpp"

namespace sungpu::cuda {

template <class Index>
struct HeadTailJob {
  HeadTailTables<Index> tables;
  MatrixView a;
  Weights weights;
  FactorCheck check;
  Report report;
  BlockList list;
  std::int64_t first = 0;  // the place in the list of the launch's first thread block
  int look_ahead = 0;      // how many places later a block starts, about when the current one ends
  double* spills = nullptr;  // the part of each thread block's workspace that is in device memory
  void* all_factors = nullptr;
};

// `Batch` is how many elements of a table a thread loads at once.
template <class Index, int Threads, int Batch>
class OwnBlock {
 public:
  using Positions = PositionsOf<Index>;

  __device__ OwnBlock(const HeadTailJob<Index>& job, std::int64_t block, double* shared)
      : job_(job),
        tables_(job.tables),
        block_(block),
        workspace_(address_in(shared, first_staged()),
                   job.spills + std::int64_t{blockIdx.x} * spilled(), spilled()) {}

 protected:
  __device__ bool exists(unsigned position) const {
    return position != unsigned(tables_.workspace.zero);
  }

  __device__ double& pivot(int rank) const {
    return workspace_.from(tables_.workspace.diagonal)[rank];
  }

  // Starts to load this thread's share of a table that has an element for each unknown.
  __device__ auto open_by_unknown(const int* table) const {
    return in_batches<(Batch > 2 ? 5 : 2)>(threadIdx.x, tables_.n, Threads,
                                           [table](int k) { return __ldca(table + k); });
  }

  __device__ int spilled() const { return kWorkspaceOnChip<Index> ? 0 : tables_.workspace.spilled; }
  __device__ const double* first_staged() const { return job_.a.block_values(block_) + spilled(); }

  __device__ symbolic::BorderEntry& tail_border(int k) const {
    return reinterpret_cast<symbolic::BorderEntry*>(
        workspace_.from(tables_.workspace.tail_border))[k];
  }

  const HeadTailJob<Index>& job_;
  const HeadTailTables<Index>& tables_;
  std::int64_t block_;
  Workspace<Index> workspace_;
};

}  // namespace sungpu::cuda
