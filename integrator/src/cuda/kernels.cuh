// The kernels of a round that are the integrator's own.
#pragma once

#include "integrator/slot_turn.hpp"
#include "queued/cuda/block_pool.cuh"

namespace sungpu::integrator::cuda {

// What the device tells the host at the start of each round's turns, in pinned host memory.
class Bulletin {
 public:
  struct Lists {
    int round;
    int active;  // the slots that hold a cell, or -1 if a suspicion has been raised
  };

  // The two numbers of `lists` share a word, so that the host never reads half of an update.
  __host__ __device__ void post(Lists lists, bool most_wait, unsigned long long finished) {
    most_wait_ = most_wait;
    lists_ = 1ULL * static_cast<unsigned>(lists.round) << 32 | static_cast<unsigned>(lists.active);
    finished_ = finished;
  }

  Lists lists() const {
    const unsigned long long word = lists_;
    return {static_cast<int>(word >> 32), static_cast<int>(word)};
  }
  bool most_wait_for_jacobians() const { return most_wait_; }
  std::int64_t finished() const { return static_cast<std::int64_t>(finished_); }

 private:
  volatile unsigned long long lists_, finished_;
  volatile bool most_wait_;
};

// Thread blocks add their finished cells' work to one of this many totals, so that few additions
// wait for each other.
inline constexpr int kTotals = 32;

struct TurnsJob {
  Job job;
  Pool pool;
  const int* statuses;
  cell::Totals* totals;
  Bulletin* bulletin;
};

// The Team of slot_turn.hpp.
struct SlotRow : sungpu::cuda::Row {
  template <class Term>
  __device__ static double sum_of(int count, const Term& term) {
    double sum = 0;
    for_each(0, count, [&](int k) { sum += term(k); });
    return sum_over_group(sum);
  }

  // The rows of a warp would diverge if each order had code of its own.
  template <int Least, int Most, class Body>
  __device__ static void with_constant(int value, const Body& body) {
    body(value);
  }

  __device__ static void post_point(const Pool& pool, int item, const double* point) {
    for_each(0, pool.shape.n, [&](int i) { pool.rates.state(item, i) = point[i]; });
  }
  __device__ static double rate(const Pool& pool, int item, int i) {
    return pool.rates.result(item, i);
  }

  __device__ static long long take_ticket(Queue::Counters& counters) {
    return static_cast<long long>(from_lane(leads() ? atomicAdd(&counters.tickets, 1) : 0, 0));
  }

  __device__ static void hand_in(Queue::Counters& counters, cell::Totals& totals,
                                 const cell::Tally<int>& tally) {
    if (!leads()) return;
    atomicAdd(&counters.finished, 1);
    cell::add_up(totals, tally, [](unsigned long long& total, int amount) {
      if (amount > 0) atomicAdd(&total, amount);
    });
  }
};

// Where and how the kernels of a turn are launched.
struct Launches {
  const Executor& executor;
  int multiprocessors;
  bool start_early;  // see Grid
};

// Each of these queues one kernel. `most` bounds the number of active slots in the round.
void store_jacobians(const Executor& executor, const Job& job, const Pool& pool, int round,
                     int most);
void add_products(const Executor& executor, const Job& job, const Pool& pool,
                  const SUNGpuWork& rates);
void store_couplings(const Executor& executor, const Job& job, const Pool& pool,
                     const SUNGpuWork& jacobians);
void solve(const Launches& launches, const TurnsJob& turns, const sungpu::cuda::PoolSolver& solver,
           Round round, int most);
void conclude_turns(const Launches& launches, const TurnsJob& turns, Round round, int most);

}  // namespace sungpu::integrator::cuda
