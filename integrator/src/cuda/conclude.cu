// The kernel that runs the control logic. Most of that is scalar work, which every lane of a slot's
// team repeats, so a team has as few lanes as keep its loops over the unknowns short.
#include "integrator/cuda/kernels.cuh"
#include "integrator/cuda/slot_copy.cuh"

namespace sungpu::integrator::cuda {
namespace {

using sungpu::cuda::kWarp;
using sungpu::cuda::kWholeWarp;

constexpr int kMostThreads = 2 * kWarp;

// Claims places on the lists for all rows of a warp. Each list has a lane of its own, so that all
// additions take one trip to memory.
__device__ Counts claim(const Pool& pool, Counts& lengths, const Counts& amounts) {
  const unsigned lane = (threadIdx.y * blockDim.x + threadIdx.x) % kWarp;
  const unsigned earlier_rows = (1U << (lane - threadIdx.x)) - 1;
  Counts first{};
  int own = 0;
  const auto count = [&](int list, bool adds) {
    const int amount = places_on(list, pool.shape);
    const unsigned adding = __ballot_sync(kWholeWarp, adds && SlotRow::leads());
    first[list] += amount * __popc(adding & earlier_rows);
    if (lane == list) own += amount * __popc(adding);
  };
  unrolled<kLists>([&](int list) { count(list, amounts[list] > 0); });
  count(kRates, amounts[kRates] > 1);
  if (own > 0) own = atomicAdd(&lengths[lane], own);
  unrolled<kLists>([&](int list) { first[list] += __shfl_sync(kWholeWarp, own, list); });
  return first;
}

__device__ void publish(const TurnsJob& turns, Round round, int active) {
  sungpu::cuda::await_previous_kernel();
  if (threadIdx.y > 0 || !SlotRow::leads()) return;
  const Queue::Counters& counters = *turns.job.queue.counters;
  const bool most_wait = 2 * turns.pool.counts_of(round.number)[kWaiting] > active;
  turns.bulletin->post({round.number, counters.suspicion != 0 ? -1 : active}, most_wait,
                       counters.finished);
  turns.pool.counts_of(round.number + 2) = {};
}

// Grid:   the last thread block only publishes the bulletin.
// Row:    one active slot. Its scalars are in the registers of each of its lanes.
// Memory: the logic makes many passes over a slot's vectors, so it works on a copy in shared
//         memory, where `pitch` values lie between two rows' copies. A pitch of 0 says that they do
//         not fit, which only the full logic allows for.
template <template <class> class Method, bool Full>
__global__ void __launch_bounds__(kMostThreads, 6)
    conclude_listed(const __grid_constant__ TurnsJob turns, Round round, int most, int pitch) {
  extern __shared__ __align__(16) double shared[];
  const Pool& pool = turns.pool;
  const int place = static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y), n = pool.shape.n;
  const int listed = pool.active_in(round.number)[min(place, pool.slots - 1)];
  const int active = round.fills ? most : pool.counts_of(round.number)[kActive];
  if (blockIdx.x + 1 == gridDim.x) return publish(turns, round, active);
  const bool is_listed = place < active, on_chip = !Full || pitch > 0;
  if (!__any_sync(kWholeWarp, is_listed)) return;

  const int slot = !is_listed ? 0 : round.fills ? place : listed;
  double* vectors = on_chip ? shared + pitch * threadIdx.y : pool.vector(slot, 0);
  double* side = on_chip ? vectors + pool.shape.pitch() : pool.side(slot);
  Slot state{};
  if (is_listed) state = pool.states[slot];
  using Turn = SlotTurn<SlotRow, Method, Full>;
  Turn turn(turns.job, pool, slot, state, turns.statuses[slot], vectors, side);
  const SlotCopy copy(vectors, pool.vector(slot, 0));
  const int in_use = is_listed ? turn.vectors_in_use(round) : 0;
  const bool moves_on = is_listed && turn.moves_on(round);
  const bool loads = is_listed && on_chip && !round.fills;

  // Forming a right-hand side changes no vector of BDF, so those can be loaded during the solve.
  if (turns.job.problem.tableau.stages > 0) sungpu::cuda::await_previous_kernel();
  if (loads) {
    const bool reads_all = moves_on || (state.unposted & cell::request::kEvents) != 0;
    const int least = (state.unposted & round.next_serves) != 0 ? cell::kHeld * n : 0;
    copy.start_load(reads_all ? in_use * n : least);
  }
  sungpu::cuda::await_previous_kernel();
  if (loads) {
    SlotRow::for_each(0, turn.needs_solve(round) ? n : 0, [&](int i) {
      __pipeline_memcpy_async(side + i, pool.side(slot) + i, sizeof(double));
    });
    copy.await_load();
  }

  Counts amounts{};
  if (is_listed && turn.conclude(round, turns.totals[blockIdx.x % kTotals])) {
    amounts = turn.plan(round);
    if (on_chip && moves_on) {
      turn.for_each_change(in_use,
                           [&](int first, int count) { copy.start_store(first * n, count * n); });
    }
  }
  const Counts first = claim(pool, pool.counts_of(round.number + 1), amounts);
  if (amounts[kActive] > 0) turn.post(round, amounts, first);
  if (is_listed && SlotRow::leads()) pool.states[slot] = state;
  SlotCopy::await_store();
}

// The lanes depend on nothing but the number of unknowns, since they set the order of the sums.
sungpu::cuda::Grid grid_for(const SlotShape& shape, int most, int& pitch) {
  constexpr std::int64_t kMostSharedValues = (47 << 10) / sizeof(double), kValuesInBanks = 16;
  constexpr int kMostForLane = 6;
  int lanes = 4;
  while (lanes < kWarp && kMostForLane * lanes < shape.n) lanes *= 2;

  // The rows of a warp start in different banks.
  const std::int64_t values =
      ceil_div(shape.pitch() + shape.n, kValuesInBanks) * kValuesInBanks + lanes % kValuesInBanks;
  const int least_rows = kWarp / lanes;
  pitch = least_rows * values <= kMostSharedValues ? static_cast<int>(values) : 0;

  const int rows = (2 * least_rows * pitch <= kMostSharedValues ? 2 : 1) * least_rows;
  return {ceil_div(most, rows) + 1, lanes, sizeof(double) * rows * pitch, rows};
}

template <template <class> class Method>
auto kernel_with(bool full) {
  return full ? conclude_listed<Method, true> : conclude_listed<Method, false>;
}

}  // namespace

void conclude_turns(const Launches& launches, const TurnsJob& turns, Round round, int most) {
  const cell::Problem& problem = turns.job.problem;
  int pitch = 0;
  sungpu::cuda::Grid grid = grid_for(turns.pool.shape, most, pitch);
  grid.starts_early = launches.start_early && !round.fills && !round.cancels;
  const bool full = !problem.is_plain() || pitch == 0;
  sungpu::cuda::launch(launches.executor, grid,
                       problem.tableau.stages > 0 ? kernel_with<cell::Rosenbrock>(full)
                                                  : kernel_with<cell::Bdf>(full),
                       turns, round, most, pitch);
}

}  // namespace sungpu::integrator::cuda
