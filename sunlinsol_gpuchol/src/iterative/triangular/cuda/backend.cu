// The GPU's triangular::Backend, and its incomplete factorisations.
#include "factors/cuda/waiting.cuh"
#include "iterative/triangular/analysis.hpp"
#include "iterative/triangular/cuda/node_sums.cuh"
#include "iterative/triangular/cuda/primitives.cuh"
#include "iterative/triangular/cuda/sweep.cuh"
#include "iterative/triangular/incomplete_row.hpp"
#include "iterative/triangular/values.hpp"

namespace sungpu::cuda {
namespace {

using triangular::IncompleteFactors;

triangular::Schedule analyse(const std::shared_ptr<Executor>& executor,
                             const triangular::Entries& entries, triangular::Part part,
                             SUNGpuTriangleMethod /*method*/) {
  const Primitives run{executor};
  return sorted_by_level(run, find_dependencies(run, entries, part));
}

// The lanes that factor one row together; incomplete_row.hpp describes this RowTeam interface. A
// row gets the same lanes as in the triangular solves. The teams of one warp proceed independently
// of each other.
struct LaneTeam {
  __device__ void sync() const { __syncwarp(mask); }

  __device__ double sum(double value) const { return sum_over_lanes(value, lanes, mask); }

  __device__ void await(int row) const {
    while (shared_by_grid(factored[row]).load(::cuda::memory_order_acquire) == kUnset) {
    }
  }

  __device__ void publish(int row) const {
    sync();
    if (lane == 0) shared_by_grid(factored[row]).store(0, ::cuda::memory_order_release);
  }

  int lane, lanes;
  unsigned mask;
  int* factored;  // by row
};

// Warp: one Task of the lower triangle's schedule at a time. The schedule cuts a long row into
//       pieces, but the factorisation skips the pieces and handles the whole row at once. That is
//       safe because the row is scheduled after its pieces, and therefore after all rows that it
//       needs.
__global__ void __launch_bounds__(kDrawingThreads)
    factor_rows(const __grid_constant__ IncompleteFactors factors, triangular::ScheduleView lower,
                int tasks, int* factored, int* counter) {
  draw_in_order(counter, tasks, [&](int task) {
    const LaneRole role(lower.tasks[task]);
    const int row = lower.row[role.rank];
    if (role.idle || row == triangular::kPiece) return;
    const unsigned mask = (kWholeWarp >> (kWarp - role.lanes)) << (threadIdx.x % kWarp - role.lane);
    const LaneTeam team{role.lane, role.lanes, mask, factored};
    factor_row(team, factors, row);
    team.publish(row);
  });
}

void factor(const std::shared_ptr<Executor>& executor, const triangular::Schedule& lower,
            IncompleteFactors factors, Buffer<int>& flags) {
  const int tasks = static_cast<int>(lower.tasks.size());
  unset(*executor, flags.data(), flags.bytes());
  launch(*executor, look_ahead_grid(*executor, tasks, lower.depth()), factor_rows, factors,
         lower.view(), tasks, flags.data() + 1, flags.data());
}

}  // namespace

const triangular::Backend& triangular_backend() {
  static constexpr triangular::Backend kBackend{analyse,
                                                triangular::load_values<Primitives>,
                                                triangular::gather_values<Primitives>,
                                                triangular::mark_nonzeros<Primitives>,
                                                make_sweep,
                                                factor};
  return kBackend;
}

}  // namespace sungpu::cuda
