// What a warp works with during one task of a sweep: its system's arrays, the counters that order
// the tasks, and the dense triangles that both kinds of task end in.
//
// Forward, (D + L) y = b. Backward, (D + U) x = D y. Both y and then x live in the work space, in
// pivot order, where other multiprocessors write them: so they are read past the L1 cache.
#pragma once

#include <cuda_pipeline.h>

#include <cuda/atomic>

#include "core/cuda/launch.cuh"
#include "factors/factors.hpp"
#include "multifrontal/cuda/task_graph.hpp"

namespace sungpu::cuda {

static_assert(kStrip == kWarp);

// A *system* is one block with one right-hand side.
struct Sweep {
  const Task* tasks;
  std::int64_t task_count;
  unsigned long long* ticket;  // these two start at zero
  int* counters;               // one for each node of each system

  const int* order;
  const int* border;
  const int* term_start;
  const int* term;
  const BundleIndex* bundle_tables;
  std::int64_t factor_entries, upper_shift, work_size;

  BatchShape shape;
  const double* factors;
  const int* statuses;
  double* work;  // for each system: the vector, then the remainders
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

// The lines of a supernode, packed as in the plan: lines[k][i] is the entry of pivot k at row i >
// k.
template <class Value, class Index>
struct Lines {
  __device__ Value* operator[](int k) const {
    return first + (((Index{k} * (2 * rows - k - 3)) >> 1) - 1);
  }

  Value* first;
  int rows;
};
using ChipLines = Lines<double, int>;

// Lane i holds row i. A pivot's row, scaled by its inverse, ends as y; others only take their
// terms. Lanes past the last row have nothing, and read the last row's entries.
template <int Unroll>
__device__ double substitute_forward(double value, double scale, ChipLines lines, int pivots) {
  const double* entry = lines[0] + min(lane(), lines.rows - 1);
  value *= scale;
#pragma unroll Unroll
  for (int k = 0, step = lines.rows - 2; k < pivots; ++k, entry += step--) {
    const double multiplier = lane() > k ? *entry * scale : 0;
    value -= multiplier * __shfl_sync(kWholeWarp, value, k);
  }
  return value;
}

// Lane k holds pivot k and its line, and all that lies beyond these pivots has been subtracted.
template <int Unroll>
__device__ double substitute_backward(double value, double inverse, const double* line,
                                      int pivots) {
#pragma unroll Unroll
  for (int i = pivots - 1; i > 0; --i) {
    const double multiplier = lane() < i ? line[i] * inverse : 0;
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

  // Spins until a node's counter reaches `count`, and returns what it then holds.
  __device__ int await(int node, int count) const {
    int seen = 0;
    while (seen < count) seen = counter(node).load(::cuda::memory_order_acquire);
    __syncwarp();
    return seen;
  }

  // Publishes all that the warp has written.
  __device__ void signal(int node) const {
    __syncwarp();
    if (lane() == 0) counter(node).fetch_add(1, ::cuda::memory_order_release);
  }

  // The rest take a row of the node.

  __device__ const double* b(int row) const {
    return sweep.sides.sides[side_].b + place_in_vector(row);
  }

  __device__ double sum_of_remainders(int row) const {
    const int end = __ldg(sweep.term_start + task.first_row() + row + 1);
    double sum = 0;
    for (int k = __ldg(sweep.term_start + task.first_row() + row); k < end; ++k) {
      sum += __ldcg(vector + sweep.shape.n + __ldg(sweep.term + k));
    }
    return sum;
  }

  // Where the forward sweep leaves it: in y, or in the node's remainder.
  __device__ double& result(int row) const {
    return vector[row < task.pivots ? task.first_pivot + row
                                    : sweep.shape.n + task.first_border + (row - task.pivots)];
  }

  __device__ double unknown(int row) const {
    return __ldcg(vector + (row < task.pivots
                                ? task.first_pivot + row
                                : __ldg(sweep.border + task.first_border + (row - task.pivots))));
  }

  __device__ void deliver(int row, double value) const {
    sungpu::deliver(__ldg(sweep.statuses + block_), value,
                    sweep.sides.sides[side_].x + place_in_vector(row));
  }

  const Sweep& sweep;
  const Task task;
  double* const workspace;

 private:
  __device__ std::int64_t place_in_vector(int row) const {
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
