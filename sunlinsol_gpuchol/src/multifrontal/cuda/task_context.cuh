// What a warp uses while it performs one task of a triangular solve; see task_graph.hpp. This file
// has the arrays of the task's block and right-hand side, and the dense triangular solves that
// BundleTask and StripTask both use.
//
// The forward sweep solves (D + L) y = b, and the backward sweep solves (D + U) x = D y. Both y and
// x lie in device memory, in pivot order. Tasks pass each other their values by publish() and
// receive() of factors/cuda/waiting.cuh, and need no other signals.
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
  const int* term_start;
  const int* term;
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

// Performs forward substitution with a supernode's columns of L, where lane i holds row i. Each
// lane passes its right-hand side as `value`. A lane whose row is a pivot passes the pivot's
// inverse as `scale`, and gets back that row's solution y. A lane of any other row passes 1, and
// gets back `value` minus the pivots' contributions. Lanes beyond the last row read the last row's
// entries, and their results are meaningless.
template <int Unroll>
__device__ double substitute_forward(double value, double scale, ChipTrapezoid trapezoid,
                                     int pivots) {
  const double* entry = trapezoid[0] + min(lane(), trapezoid.rows - 1);
  value *= scale;
#pragma unroll Unroll
  for (int k = 0, step = trapezoid.rows - 2; k < pivots; ++k, entry += step--) {
    const double multiplier = lane() > k ? *entry * scale : 0;
    value -= multiplier * __shfl_sync(kWholeWarp, value, k);
  }
  return value;
}

// Performs backward substitution with a supernode's diagonal triangle of U, where lane k holds
// pivot k and its row `u_row`. The caller must already have subtracted from `value` the
// contributions of all unknowns that come after these pivots.
template <int Unroll>
__device__ double substitute_backward(double value, double inverse, const double* u_row,
                                      int pivots) {
#pragma unroll Unroll
  for (int i = pivots - 1; i > 0; --i) {
    const double multiplier = lane() < i ? u_row[i] * inverse : 0;
    value -= multiplier * __shfl_sync(kWholeWarp, value, i);
  }
  return value;
}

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

  __device__ const double* b(int row) const {
    return sweep.sides.sides[side_].b + index_in_vector(row);
  }

  __device__ double sum_of_remainders(int row) const {
    const int end = __ldg(sweep.term_start + task.first_row() + row + 1);
    double sum = 0;
    for (int k = __ldg(sweep.term_start + task.first_row() + row); k < end; ++k) {
      sum += receive(remainders() + __ldg(sweep.term + k));
    }
    return sum;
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

  __device__ void deliver(int row, double value) const {
    sungpu::deliver(__ldg(sweep.statuses + block_), value,
                    sweep.sides.sides[side_].x + index_in_vector(row));
  }

  const Sweep& sweep;
  const Task task;
  double* const workspace;
  const double* const factors;

 private:
  __device__ std::int64_t index_in_vector(int row) const {
    return sweep.shape.at(block_, __ldg(sweep.order + task.first_pivot + row));
  }

  __device__ double* remainders() const { return work_ + 2 * std::int64_t{sweep.shape.n}; }

  std::int64_t block_;
  int side_;
  double* work_;
};

}  // namespace sungpu::cuda
