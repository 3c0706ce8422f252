// The kernels that solve a leaf (a run of levels; see blocking.hpp) row by row. Each kernel sums in
// a fixed order, so its results are reproducible. schedule.hpp defines the words node, term, level
// and task.
#pragma once

#include "factors/cuda/waiting.cuh"
#include "iterative/triangular/cuda/node_sums.cuh"

namespace sungpu::cuda {

inline constexpr int kLevelThreads = 256;
inline constexpr int kChipThreads = 1024;

inline Grid warp_grid(int warps) { return {ceil_div(warps, kLevelThreads / kWarp), kLevelThreads}; }
__device__ inline int warp_of_grid() {
  return blockIdx.x * (kLevelThreads / kWarp) + threadIdx.x / kWarp;
}

// One node (row) whose right-hand side, scale and first entries are loaded before its unknowns are
// available. solve() uses all of the row's entries, including those in the columns of earlier
// leaves, so subtract_strip is not needed.
class LoadedNode {
 public:
  __device__ LoadedNode(const Substitution& s, const LaneRole& role)
      : row_(s.t.row[role.rank]),
        scale_(s.scale(role.rank)),
        role_(role),
        remainder_(s.t, role, s.unknowns.right_side(row_), s.terms(role.rank)) {}

  template <class Fetch>
  __device__ void solve(const Substitution& s, const Fetch& fetch) const {
    const double x = scale_ * remainder_.total(s.t, fetch);
    if (!role_.leads()) return;
    publish(s.solution + role_.rank, x);
    s.unknowns.deliver(row_, x);
  }

 private:
  int row_;
  double scale_;
  LaneRole role_;
  Remainder remainder_;
};

// Warp: one Task, which is a few rows. All tasks belong to the same level, so they do not depend on
//       each other.
static __global__ void __launch_bounds__(kLevelThreads)
    solve_diagonal(const __grid_constant__ Substitution s, Span tasks) {
  const int task = tasks.first + warp_of_grid();
  if (task < tasks.end) LoadedNode(s, LaneRole(s.t.tasks[task])).solve(s, Known{s.solution});
}

// Group of `Lanes` lanes: one node (row) of one level, however many entries it has.
template <int Lanes>
__global__ void __launch_bounds__(kLevelThreads)
    solve_level(const __grid_constant__ Substitution s, Span nodes) {
  const int first = nodes.first + warp_of_grid() * (kWarp / Lanes);
  if (first < nodes.end)
    LoadedNode(s, LaneRole(first, nodes.end, Lanes)).solve(s, Known{s.solution});
}

// Warp:      one Task (a few rows) at a time, which it loads several levels before the rows can be
//            solved. At first the warp polls only one earlier unknown, Task::watched, rather than
//            all that it needs. That leaves the memory's bandwidth to the warps that can make
//            progress.
// Invariant: before the launch, the counter and the unknowns of these tasks have all bits set
//            (kUnset).
static __global__ void __launch_bounds__(kDrawingThreads)
    solve_sync_free(const __grid_constant__ Substitution s, Span tasks, int* counter) {
  const Awaited solution{s.solution};
  draw_in_order(counter, tasks.size(), [&](int item) {
    const triangular::Task task = s.t.tasks[tasks.first + item];
    const LoadedNode node(s, LaneRole{task});
    if (task.watched != triangular::Task::kNoNode) receive(s.solution + task.watched);
    node.solve(s, solution);
  });
}

// For the rows of one leaf, stores in `s.solution` the right-hand side minus the contribution of
// the unknowns of earlier leaves. The entries that multiply those unknowns are the leaf's *strip*.
// Warp: one task.
static __global__ void __launch_bounds__(kLevelThreads)
    subtract_strip(const __grid_constant__ Substitution s, Span tasks) {
  const int task = tasks.first + warp_of_grid();
  if (task >= tasks.end) return;
  const LaneRole role(s.t.tasks[task]);
  const Remainder remainder(s.t, role, s.unknowns.right_side(s.t.row[role.rank]),
                            s.strip_terms(role.rank));
  const double rest = remainder.total(s.t, Known{s.solution});
  if (role.leads()) s.solution[role.rank] = rest;
}

// Solves a leaf (a run of levels) in one thread block, with its unknowns in shared memory.
// subtract_strip must have run first, because this kernel ignores the unknowns of earlier leaves.
// Warp:    one task in each round. All warps load their tasks at once, and then solve them level by
//          level, with a barrier after each level.
// Surplus: warps past the last task load the last task again, but solve nothing.
static __global__ void __launch_bounds__(kChipThreads)
    solve_on_chip(const __grid_constant__ Substitution s, Span tasks, Span nodes) {
  extern __shared__ double on_chip[];
  for (int k = threadIdx.x; k < nodes.size(); k += blockDim.x) {
    on_chip[k] = s.solution[nodes.first + k];
  }
  __syncthreads();

  for (int first = tasks.first; first < tasks.end; first += blockDim.x / kWarp) {
    const int last = min(first + static_cast<int>(blockDim.x) / kWarp, tasks.end) - 1;
    const int task = first + threadIdx.x / kWarp;
    const LaneRole role(s.t.tasks[min(task, last)]);
    const int my_level = task <= last ? s.t.tasks[task].key.level() : -1;
    const int last_level = s.t.tasks[last].key.level();
    const double scale = s.scale(role.rank);
    double& unknown = on_chip[role.rank - nodes.first];
    const Remainder remainder(s.t, role, my_level >= 0 && role.leads() ? unknown : 0,
                              s.leaf_terms(role.rank));
    for (int level = s.t.tasks[first].key.level(); level <= last_level; ++level) {
      if (level == my_level) {
        const double x = scale * remainder.total(s.t, Known{on_chip, nodes.first});
        if (role.leads()) unknown = x;
      }
      __syncthreads();
    }
  }

  for (int k = threadIdx.x; k < nodes.size(); k += blockDim.x) {
    s.solution[nodes.first + k] = storable(on_chip[k]);
    s.unknowns.deliver(s.t.row[nodes.first + k], on_chip[k]);
  }
}

}  // namespace sungpu::cuda
