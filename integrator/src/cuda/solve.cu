// The kernels that form each answered slot's right-hand side, and solve for it. They are apart from
// the rest of the turn because they wait for memory, and need many more threads at once than the
// control logic's registers would allow.
#include "integrator/cuda/kernels.cuh"
#include "integrator/sensitivities.hpp"
#include "queued/cuda/staged_solve.cuh"

namespace sungpu::integrator::cuda {
namespace {

using sungpu::cuda::kWarp;
using sungpu::cuda::PoolSolver;
using sungpu::cuda::StagedSolve;
using Layout = PoolSolver::Layout;

// The active slot of a row. All that the constructor reads is older than the callback's kernel.
class ListedSlot {
 public:
  __device__ ListedSlot(const TurnsJob& turns, Round round) : turns_(turns) {
    const Pool& pool = turns.pool;
    const int place = static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y);
    slot = pool.active_in(round.number)[min(place, pool.slots - 1)];
    if (place >= pool.counts_of(round.number)[kActive]) return;
    status = turns.statuses[slot];
    state_ = pool.states[slot];
    solves = turn<cell::Bdf>(nullptr).needs_solve(round);
  }

  // Waits for the callback's results, even if the slot has no use for them.
  __device__ void form_side(double* side) {
    sungpu::cuda::await_previous_kernel();
    sungpu::cuda::admit_next_kernel();
    if (!solves) return;
    turns_.job.problem.tableau.stages > 0 ? turn<cell::Rosenbrock>(side).form_side()
                                          : turn<cell::Bdf>(side).form_side();
  }

  // Calls solve(), which overwrites `side` by the solution, once or twice as the method needs.
  template <bool MaySolveTwice, class Solve>
  __device__ void solve_turn(double* side, const Solve& solve) {
    const bool twice = MaySolveTwice && turn<cell::Rosenbrock>(side).solves_twice();
    solve();
    if (!twice) return;
    state_ = turns_.pool.states[slot];  // Keeping it would take registers that the solve needs.
    turn<cell::Rosenbrock>(side).form_second_side();
    solve();
  }

  int slot;
  int status = 0;
  bool solves = false;

 private:
  template <template <class> class Method>
  __device__ SlotTurn<SlotRow, Method> turn(double* side) {
    const Pool& pool = turns_.pool;
    return {turns_.job, pool, slot, state_, status, pool.vector(slot, 0), side};
  }

  const TurnsJob& turns_;
  Slot state_;  // a copy, so that all that is needed of it is loaded at once
};

// Thread block: one warp, so that a slot with nothing to solve holds no place for long.
// Row:          one active slot. Its right-hand side stays on the chip, unless it may be too long.
template <Layout Kind, bool MaySolveTwice>
__global__ void __launch_bounds__(kWarp, sungpu::cuda::kMostResidents)
    solve_listed(const __grid_constant__ TurnsJob turns, const __grid_constant__ PoolSolver solver,
                 Round round) {
  extern __shared__ __align__(16) double shared[];
  constexpr bool kOnChip = PoolSolver::works_on_chip(Kind);
  const Pool& pool = turns.pool;
  const int n = pool.shape.n;
  ListedSlot own(turns, round);
  if (own.solves) solver.prefetch<Kind>(own.slot);
  double* side = kOnChip ? shared + solver.values_on_chip(Kind) * threadIdx.y : pool.side(own.slot);
  own.form_side(side);
  if (!own.solves) return;

  double* work = kOnChip ? side + n : pool.side(pool.slots + own.slot);
  own.solve_turn<MaySolveTwice>(side,
                                [&] { solver.solve<Kind>(own.slot, own.status, side, work); });
  if (kOnChip) SlotRow::for_each(0, n, [&](int i) { pool.side(own.slot)[i] = side[i]; });
}

// Does the same for a short list of packed factors.
template <bool MaySolveTwice>
__global__ void __launch_bounds__(kWarp)
    solve_few(const __grid_constant__ TurnsJob turns, const __grid_constant__ PoolSolver solver,
              Round round) {
  extern __shared__ __align__(16) double shared[];
  const int n = turns.pool.shape.n;
  ListedSlot own(turns, round);
  double* solution = turns.pool.side(own.slot);
  if (own.solves && own.status == block_status::kFactored) {
    const StagedSolve staged(solver.stored, own.slot,
                             shared + solver.values_on_chip(Layout::packed));
    own.form_side(shared);
    own.solve_turn<MaySolveTwice>(shared, [&] {
      staged.run(shared, shared + n, [&](int i, double value) { shared[i] = value; });
      SlotRow::sync();
    });
    SlotRow::for_each(0, n, [&](int i) { solution[i] = shared[i]; });
  } else {
    own.form_side(solution);
    if (own.solves)
      own.solve_turn<MaySolveTwice>(solution, [&] { solver.solve_repaired(own.slot, solution); });
  }
}

// Does the same for a cell with sensitivities, whose parts take turns on the chip.
template <Layout Kind>
__global__ void __launch_bounds__(kWarp)
    solve_parts(const __grid_constant__ TurnsJob turns, const __grid_constant__ PoolSolver solver,
                Round round) {
  extern __shared__ __align__(16) double shared[];
  const Pool& pool = turns.pool;
  const int n = pool.shape.system();
  ListedSlot own(turns, round);
  double* whole = pool.side(own.slot);
  own.form_side(whole);
  if (!own.solves) return;

  double* side = PoolSolver::works_on_chip(Kind)
                     ? shared + solver.values_on_chip(Kind) * threadIdx.y
                     : pool.side(pool.slots + own.slot);
  const Sensitivities sensitivities(pool, turns.job.jacobians);
  own.solve_turn<true>(whole, [&] {
    for (int part = 0; part < pool.shape.parts; ++part) {
      SlotRow::sync();
      SlotRow::for_each(0, n, [&](int i) { side[i] = sensitivities.side(own.slot, part, i); });
      solver.solve<Kind>(own.slot, own.status, side, side + n);
      SlotRow::for_each(0, n, [&](int i) { whole[part * n + i] = side[i]; });
    }
    SlotRow::sync();
  });
}

auto kernel_with_parts(Layout layout) {
  switch (layout) {
    case Layout::square: return solve_parts<Layout::square>;
    case Layout::packed: return solve_parts<Layout::packed>;
    default: return solve_parts<Layout::planned>;
  }
}

template <bool MaySolveTwice>
auto kernel_for(Layout layout) {
  switch (layout) {
    case Layout::square: return solve_listed<Layout::square, MaySolveTwice>;
    case Layout::packed: return solve_listed<Layout::packed, MaySolveTwice>;
    // Only BDF has factors in single precision.
    case Layout::packed_single: return solve_listed<Layout::packed_single, false>;
    default: return solve_listed<Layout::planned, MaySolveTwice>;
  }
}

}  // namespace

void solve(const Launches& launches, const TurnsJob& turns, const PoolSolver& solver, Round round,
           int most) {
  const Layout layout = solver.stored.layout;
  const int lanes = solver.lanes(), rows = kWarp / lanes;
  const SlotShape& shape = turns.pool.shape;
  const std::size_t vectors = sizeof(double) * solver.values_on_chip(layout) * rows;
  sungpu::cuda::Grid grid{ceil_div(most, rows), lanes, vectors, rows, launches.start_early};
  const bool twice = cell::Tableau::repeats_first_point(turns.job.problem.tableau.stages);
  auto kernel = twice ? kernel_for<true>(layout) : kernel_for<false>(layout);

  if (shape.parts > 1) {
    kernel = kernel_with_parts(layout);
  } else if (layout == Layout::packed) {
    constexpr std::size_t kStagedOnMultiprocessor = 160 << 10;
    const std::size_t staged = vectors + StagedSolve::shared_bytes(solver.stored.packed);
    if (staged + sungpu::cuda::kOverheadBytes <= sungpu::cuda::kSharedBytes &&
        staged * most <= kStagedOnMultiprocessor * launches.multiprocessors) {
      grid.shared_bytes = staged;
      kernel = twice ? solve_few<true> : solve_few<false>;
    }
  }
  sungpu::cuda::launch(launches.executor, grid, kernel, turns, solver, round);
}

}  // namespace sungpu::integrator::cuda
