// The kernels that go through a leaf by rows. Each sums in a fixed order.
#pragma once

#include "iterative/triangular/cuda/node_sums.cuh"
#include "iterative/triangular/cuda/waiting.cuh"

namespace sungpu::cuda {

inline constexpr int kLevelThreads = 256;
inline constexpr int kChipThreads = 1024;

inline Grid warp_grid(int warps) { return {ceil_div(warps, kLevelThreads / kWarp), kLevelThreads}; }
__device__ inline int warp_of_grid() {
  return blockIdx.x * (kLevelThreads / kWarp) + threadIdx.x / kWarp;
}

// A node for which everything but the unknowns has been loaded ahead. It covers all of the node's
// terms, including those in the strip.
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
    Awaited{s.solution}.publish(role_.rank, x);
    s.unknowns.deliver(row_, x);
  }

 private:
  int row_;
  double scale_;
  LaneRole role_;
  Remainder remainder_;
};

// Warp: one task of one level.
static __global__ void __launch_bounds__(kLevelThreads)
    solve_diagonal(const __grid_constant__ Substitution s, Span tasks) {
  const int task = tasks.first + warp_of_grid();
  if (task < tasks.end) LoadedNode(s, LaneRole(s.t.tasks[task])).solve(s, Known{s.solution});
}

// Group of `Lanes` lanes: one node of one level, however many terms it has.
template <int Lanes>
__global__ void __launch_bounds__(kLevelThreads)
    solve_level(const __grid_constant__ Substitution s, Span nodes) {
  const int first = nodes.first + warp_of_grid() * (kWarp / Lanes);
  if (first < nodes.end)
    LoadedNode(s, LaneRole(first, nodes.end, Lanes)).solve(s, Known{s.solution});
}

// Warp:      one task at a time, which it loads several levels before it can be solved. The warp
//            polls only the task's watched node until that is solved, which leaves the memory's
//            bandwidth to the warps that can make progress.
// Invariant: the leaf's solution and the counter start as kUnset.
static __global__ void __launch_bounds__(kDrawingThreads)
    solve_sync_free(const __grid_constant__ Substitution s, Span tasks, int* counter) {
  const Awaited solution{s.solution};
  draw_in_order(counter, tasks.size(), [&](int item) {
    const triangular::Task task = s.t.tasks[tasks.first + item];
    const LoadedNode node(s, LaneRole{task});
    if (task.watched != triangular::Task::kNoNode) solution.await(task.watched);
    node.solve(s, solution);
  });
}

// Stores b minus the strip's product in the leaf's part of the solution.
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

// Solves a leaf in one thread block, with its unknowns in shared memory. subtract_strip must have
// run first.
// Warp:    one task in each round. All warps load their tasks at once, and then solve them level by
//          level, with a barrier after each level.
// Surplus: warps past the last task load it again, but solve nothing.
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
    s.solution[nodes.first + k] = Awaited::storable(on_chip[k]);
    s.unknowns.deliver(s.t.row[nodes.first + k], on_chip[k]);
  }
}

}  // namespace sungpu::cuda
