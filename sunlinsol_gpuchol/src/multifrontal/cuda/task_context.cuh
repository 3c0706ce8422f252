// What a warp uses while it performs one task of a triangular solve; see task_graph.hpp. This file
// has the arrays of the task's block and right-hand side, and the sums of its children's
// remainders.
//
// The forward sweep solves (D + L) y = b, and the backward sweep solves (D + U) x = D y. Both y and
// x lie in device memory, in pivot order. Tasks pass each other their values by publish() and
// await() of factors/cuda/waiting.cuh, and need no other signals.
#pragma once

#include <cuda_pipeline.h>

#include "core/cuda/launch.cuh"
#include "factors/cuda/waiting.cuh"
#include "factors/factors.hpp"
#include "multifrontal/cuda/task_graph.hpp"
#include "multifrontal/cuda/trapezoid.cuh"

namespace sungpu::cuda {

static_assert(kStrip == kWarp);

// The arguments of one sweep's kernel. A *system* is one block with one right-hand side.
struct Sweep {
  const Task* tasks;
  std::int64_t task_count;
  unsigned long long* ticket;  // counts the tasks that warps have taken, starting from kUnset
  bool prefetches;

  const int* order;
  const int* boundary;
  const RowTerms* terms;
  const int* more_terms;
  const BundleIndex* bundle_tables;
  std::int64_t factor_entries, upper_shift, work_size;

  BatchShape shape;
  const double* factors;
  const int* statuses;
  double* work;  // for each system: y, x and the remainders of task_graph.hpp, all unset at first
  RightHandSides sides;
};

__device__ inline int lane() { return threadIdx.x; }

__device__ inline void copy_async(double* to, const double* from) {
  __pipeline_memcpy_async(to, from, sizeof(double));
}

__device__ inline void await_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
}

using ChipTrapezoid = Trapezoid<double, int>;

class TaskContext {
 public:
  __device__ TaskContext(const Sweep& sweep, const Task& task, std::int64_t system,
                         double* workspace)
      : sweep(sweep),
        task(task),
        workspace(workspace),
        factors(sweep.factors + system / sweep.sides.count * sweep.factor_entries),
        block_(system / sweep.sides.count),
        side_(static_cast<int>(system % sweep.sides.count)),
        work_(sweep.work + system * sweep.work_size) {}

  // In the functions below, `row` counts the rows of the task's node: first its pivots, and then
  // the later unknowns that those pivots update. task_graph.hpp defines nodes and their remainders.

  // Returns the unknown of a pivot's row. A row beyond the pivots gets that of the last pivot.
  __device__ int unknown(int row) const {
    return __ldca(sweep.order + task.first_pivot + min(row, task.pivots - 1));
  }

  __device__ const double* b(int unknown) const {
    return sweep.sides.sides[side_].b + sweep.shape.at(block_, unknown);
  }

  // A row beyond the node's last has no terms.
  __device__ RowTerms terms(int row) const {
    if (!task.has_children || row >= task.rows) return {};
    const int2 both = __ldca(reinterpret_cast<const int2*>(sweep.terms + task.first_row() + row));
    return {both.x, both.y};
  }

  // Returns null for a negative index, which is no term.
  __device__ const double* term(int index) const {
    return index >= 0 ? remainders() + index : nullptr;
  }

  // Returns where the forward sweep publishes a row's result. For a pivot's row that is its element
  // of y. For any other row it is in the node's remainder.
  __device__ double* y(int row) const {
    return row < task.pivots ? work_ + task.first_pivot + row
                             : remainders() + task.first_boundary + (row - task.pivots);
  }

  __device__ double* x(int row) const {
    const int pivot = row < task.pivots
                          ? task.first_pivot + row
                          : __ldg(sweep.boundary + task.first_boundary + (row - task.pivots));
    return work_ + sweep.shape.n + pivot;
  }

  __device__ int status() const { return __ldca(sweep.statuses + block_); }

  __device__ double* solution(int unknown) const {
    return sweep.sides.sides[side_].x + sweep.shape.at(block_, unknown);
  }

  const Sweep& sweep;
  const Task& task;
  double* const workspace;
  const double* const factors;

 private:
  __device__ double* remainders() const { return work_ + 2 * std::int64_t{sweep.shape.n}; }

  std::int64_t block_;
  int side_;
  double* work_;
};

// The sum of what the node's children pass to one of its rows. The constructor starts its loads.
class Remainders {
 public:
  __device__ Remainders(const TaskContext& context, RowTerms terms)
      : context_(context),
        first_(context.term(terms.first)),
        second_(context.term(terms.second)),
        list_(terms.has_list() ? context.sweep.more_terms + terms.list() : nullptr),
        next_(terms.has_list() ? __ldca(list_) : RowTerms::kNone) {}

  // Waits for the terms. The whole warp must make this call.
  __device__ double sum() {
    await(first_, second_);
    double sum = first_.value + second_.value;
    while (__any_sync(kWholeWarp, next_ != RowTerms::kNone)) {
      Arrival term(context_.term(next_));
      if (next_ != RowTerms::kNone) next_ = __ldca(++list_);
      await(term);
      sum += term.value;
    }
    return sum;
  }

 private:
  const TaskContext& context_;
  Arrival first_, second_;
  const int* list_;
  int next_;
};

}  // namespace sungpu::cuda
