// What a warp uses while it performs one task of a triangular solve; see task_graph.hpp. This file
// has the arrays of the task's block and right-hand side, the counters that order the tasks, and
// the dense triangular solves that BundleTask and StripTask both use.
//
// The forward sweep solves (D + L) y = b, and the backward sweep solves (D + U) x = D y. One vector
// in device memory holds first y and then x, in pivot order. Other multiprocessors write to that
// vector, so loads from it bypass the L1 cache, which could hold stale values.
#pragma once

#include <cuda_pipeline.h>

#include <cuda/atomic>

#include "core/cuda/launch.cuh"
#include "factors/factors.hpp"
#include "multifrontal/cuda/task_graph.hpp"

namespace sungpu::cuda {

static_assert(kStrip == kWarp);

// The arguments of one sweep's kernel. A *system* is one block with one right-hand side.
struct Sweep {
  const Task* tasks;
  std::int64_t task_count;
  unsigned long long* ticket;  // counts the tasks that warps have taken; starts at zero
  int* counters;               // one for each node of each system; they start at zero

  const int* order;
  const int* boundary;
  const int* term_start;
  const int* term;
  const BundleIndex* bundle_tables;
  std::int64_t factor_entries, upper_shift, work_size;

  BatchShape shape;
  const double* factors;
  const int* statuses;
  double* work;  // for each system: y or x, then the remainders of task_graph.hpp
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

// A supernode's columns of L, or its rows of U, stored without gaps as in the plan's layout.
// Element [k][i] is the entry of pivot k at index i, where i > k.
template <class Value, class Index>
struct Trapezoid {
  __device__ Value* operator[](int k) const {
    return first + (((Index{k} * (2 * rows - k - 3)) >> 1) - 1);
  }

  Value* first;
  int rows;
};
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
        block_(system / sweep.sides.count),
        side_(static_cast<int>(system % sweep.sides.count)),
        system_(system),
        factors(sweep.factors + block_ * sweep.factor_entries),
        vector(sweep.work + system * sweep.work_size) {}

  // Spins until a node's counter is at least `count`, and returns the last value that it read.
  // Other tasks raise that counter by calling signal().
  __device__ int await(int node, int count) const {
    int seen = 0;
    while (seen < count) seen = counter(node).load(::cuda::memory_order_acquire);
    __syncwarp();
    return seen;
  }

  // Increments a node's counter. A task that sees the new count also sees all that this warp has
  // written.
  __device__ void signal(int node) const {
    __syncwarp();
    if (lane() == 0) counter(node).fetch_add(1, ::cuda::memory_order_release);
  }

  // In the functions below, `row` counts the rows of the task's node: first its pivots, and then
  // the later unknowns that those pivots update. task_graph.hpp defines nodes and their remainders.

  __device__ const double* b(int row) const {
    return sweep.sides.sides[side_].b + index_in_vector(row);
  }

  __device__ double sum_of_remainders(int row) const {
    const int end = __ldg(sweep.term_start + task.first_row() + row + 1);
    double sum = 0;
    for (int k = __ldg(sweep.term_start + task.first_row() + row); k < end; ++k) {
      sum += __ldcg(vector + sweep.shape.n + __ldg(sweep.term + k));
    }
    return sum;
  }

  // Returns a reference to the element that receives a row's result. For a pivot's row, it is the
  // pivot's element of the solution vector. For any other row, it is in the node's *remainder*,
  // which the parent node adds to its own rows.
  __device__ double& result(int row) const {
    return vector[row < task.pivots ? task.first_pivot + row
                                    : sweep.shape.n + task.first_boundary + (row - task.pivots)];
  }

  __device__ double unknown(int row) const {
    return __ldcg(vector + (row < task.pivots ? task.first_pivot + row
                                              : __ldg(sweep.boundary + task.first_boundary +
                                                      (row - task.pivots))));
  }

  __device__ void deliver(int row, double value) const {
    sungpu::deliver(__ldg(sweep.statuses + block_), value,
                    sweep.sides.sides[side_].x + index_in_vector(row));
  }

  const Sweep& sweep;
  const Task task;
  double* const workspace;

 private:
  __device__ std::int64_t index_in_vector(int row) const {
    return sweep.shape.at(block_, __ldg(sweep.order + task.first_pivot + row));
  }

  __device__ ::cuda::atomic_ref<int, ::cuda::thread_scope_device> counter(int node) const {
    const std::int64_t systems = std::int64_t{sweep.shape.blocks} * sweep.sides.count;
    return ::cuda::atomic_ref<int, ::cuda::thread_scope_device>(
        sweep.counters[node * systems + system_]);
  }

  std::int64_t block_;
  int side_;
  std::int64_t system_;

 public:
  const double* const factors;
  double* const vector;
};

}  // namespace sungpu::cuda
