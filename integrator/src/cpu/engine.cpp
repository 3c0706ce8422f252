// The CPU's engine. Each thread runs the rounds of a pool of its own, which is small enough to stay
// in its cache, and all threads take their cells from one queue. SIMD lanes go across the slots in
// the callbacks and in the linear algebra, and across the unknowns in the control logic.
#include "integrator/engine.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/parallel.hpp"
#include "integrator/cpu/inner_stages.hpp"
#include "integrator/cpu/item_rows.hpp"
#include "integrator/cpu/lane_quota.hpp"
#include "integrator/sensitivities.hpp"
#include "queued/cpu/block_pool.hpp"

namespace sungpu::integrator::cpu {
namespace {

using sungpu::cpu::run_widest;

// More slots keep more SIMD lanes busy, as long as their vectors, Jacobians and factors stay in a
// core's cache. Slots that all factor in every step stay in step, and keep the lanes busy anyway.
constexpr int kMostSlots = 64;
int slots_of_thread(const Design& design) {
  const std::int64_t values = design.shape.pitch() + std::int64_t{2} * design.shape.entries;
  if (values <= 3000) return kMostSlots;
  return design.factors_every_step ? SUNGPU_WORK_PADDING : values <= 12000 ? 32 : 16;
}

// Returns whether the slots need copies of their Jacobians. A Rosenbrock method reuses one only in
// the rare step that is tried again, and evaluating it anew then costs less than copying them all.
bool keeps_jacobians(const Job& job) {
  const cell::Problem& problem = job.problem;
  return problem.tableau.stages == 0 || !problem.is_plain() || !job.jacobians.is_copy;
}

class alignas(64) Worker {
 public:
  Worker(const Design& design, int slots)
      : arrays_(design.executor,
                [&](Arrays& arrays) {
                  arrays.add_pool(pool_, design.shape, slots, SUNGPU_WORK_PADDING);
                  arrays.add(pool_.rate_points, pool_.rates.stride);
                  arrays.add(pool_.rate_rows, pool_.rates.stride, design.shape.n);
                  if (InnerStages::may_serve(design)) inner_stages_.add_arrays(arrays, pool_);
                }),
        blocks_(
            sungpu::cpu::BlockPool::make(design.pattern, slots, design.executor, design.options)) {
    clear(pool_, *design.executor);
  }

  // Leaves the next run() to fill the first `slots` slots.
  void restart(int slots, bool hides_unknowns) {
    number_ = 0;
    std::fill_n(pool_.counts, Pool::kCountedRounds, Counts{});
    for (int slot = 0; slot < slots; ++slot) pool_.active_in(0)[slot] = slot;
    pool_.counts_of(0)[kActive] = slots;
    fills_ = true;
    serves_ = 0;
    if (hides_unknowns) std::fill_n(pool_.events.states, pool_.event_values(), NAN);
  }

  // Runs one round, and returns false if there was nothing to do.
  bool run_round(const Job& job, Supervisor& supervisor) {
    if (pool_.counts_of(number_)[kActive] == 0) return false;
    serve_requests(job, supervisor);
    serves_ = serves_next(job.problem);
    const Round round{number_, fills_, serves_, /*factors_lag=*/false, supervisor.stopped()};
    pool_.counts_of(number_ + 1) = {};
    if (job.problem.tableau.stages == 0) {
      take_turns<cell::Bdf, true>(job, supervisor, round);
    } else {
      job.problem.is_plain() ? take_turns<cell::Rosenbrock, false>(job, supervisor, round)
                             : take_turns<cell::Rosenbrock, true>(job, supervisor, round);
    }
    number_ = (number_ + 1) % (2 * Pool::kCountedRounds);
    fills_ = false;
    return true;
  }

  cell::Totals take_totals() { return std::exchange(totals_, {}); }
  const Pool& pool() const { return pool_; }
  std::size_t bytes() const { return arrays_.bytes() + blocks_->bytes(); }

 private:
  // Rounds for events lie between the others, which keeps more SIMD lanes busy.
  int serves_next(const cell::Problem& problem) const {
    return problem.event_count > 0 && serves_ == kOfRates ? cell::request::kEvents : kOfRates;
  }

  void serve_requests(const Job& job, Supervisor& supervisor) {
    const Counts& counts = pool_.counts_of(number_);
    const auto work = [&](const Items& items, List list) {
      return items.work(&counts[list], counts[list], nullptr);
    };
    if (counts[kRates] > 0) {
      hand_over_points(pool_, counts[kRates]);
      evaluate_rates(job, pool_, counts[kRates], supervisor);
      if (!supervisor.stopped()) take_back_rates(pool_, counts[kRates]);
    }
    if (counts[kEvents] > 0) {
      const int* listed = job.problem.event_unknowns;
      pad_on_host(pool_.events, counts[kEvents],
                  listed != nullptr ? job.problem.event_unknown_count : pool_.shape.n, listed);
      supervisor.events(work(pool_.events, kEvents));
    }
    if (counts[kJacobians] > 0) {
      pad_on_host(pool_.jacobian_items, counts[kJacobians], pool_.shape.n, nullptr);
      supervisor.jacobians(work(pool_.jacobian_items, kJacobians));
      if (evaluate_couplings(pool_, work(pool_.jacobian_items, kJacobians), supervisor)) {
        store_couplings(job, counts[kJacobians]);
      }
    }
    if (supervisor.stopped()) return;
    if (counts[kFactors] > 0) factor(job, counts);
  }

  // Every request for a Jacobian asks for factors too. If the two lists are equally long, they are
  // therefore the same, and the factorisation can read the callback's results where they are.
  void factor(const Job& job, const Counts& counts) const {
    const BlockList list{counts[kFactors], nullptr, pool_.to_factor_in(number_)};
    sungpu::cpu::SideBySide results;
    if (job.jacobians.is_copy && counts[kJacobians] == counts[kFactors]) {
      results = {pool_.jacobian_items.results, pool_.jacobian_items.stride};
    }
    if (keeps_jacobians(job) && counts[kJacobians] > 0) store_jacobians(job, counts[kJacobians]);
    blocks_->factor(blocks_->matrices(pool_.jacobians, pool_.scales, job.jacobians.mass_by_entry),
                    list, results);

    // A slot without factors looks for the cause in its Jacobian.
    const auto has_failed = [&](int slot) { return !has_factors(blocks_->statuses()[slot]); };
    if (!keeps_jacobians(job) && std::any_of(list.blocks, list.blocks + list.size(), has_failed)) {
      store_jacobians(job, counts[kJacobians]);
    }
  }

  void store_jacobians(const Job& job, int items) const {
    if (job.jacobians.is_copy) return take_back_jacobians(pool_, items);
    run_widest([&] {
      for (int place = 0; place < items / pool_.shape.jacobian_items; ++place) {
        const ListedJacobian jacobian(pool_, job.jacobians, place);
        for (int entry = 0; entry < pool_.shape.entries; ++entry) jacobian.store(entry);
        for (int i = 0; job.jacobians.by_differences() && i < pool_.shape.n; ++i) {
          if (jacobian.test(i))
            __atomic_store_n(&job.queue.counters->suspicion, 1, __ATOMIC_RELAXED);
        }
      }
    });
  }

  void store_couplings(const Job& job, int items) const {
    const Sensitivities sensitivities(pool_, job.jacobians);
    for (int item = 0; item < items; ++item) {
      for (int part = 1; part < pool_.shape.parts; ++part) {
        for (int k = 0; k < pool_.shape.entries; ++k) sensitivities.store_coupling(item, part, k);
      }
    }
  }

  // With sensitivities, the parts of the sides take turns in the second half of that array.
  void solve(const Job& job, const std::array<bool, kMostSlots>& wanted) const {
    if (pool_.shape.parts == 1) return blocks_->solve(wanted.data(), pool_.sides);
    const Sensitivities sensitivities(pool_, job.jacobians);
    const int n = pool_.shape.system();
    double* sides = pool_.side(pool_.slots);
    const auto for_each_wanted = [&](const auto& visit) {
      for (int slot = 0; slot < pool_.slots; ++slot) {
        for (int i = 0; i < (wanted[slot] ? n : 0); ++i) visit(slot, i, sides[slot * n + i]);
      }
    };
    for (int part = 0; part < pool_.shape.parts; ++part) {
      for_each_wanted([&](int slot, int i, double& x) { x = sensitivities.side(slot, part, i); });
      blocks_->solve(wanted.data(), sides);
      for_each_wanted([&](int slot, int i, double x) { pool_.side(slot)[part * n + i] = x; });
    }
  }

  template <template <class> class Method, bool Full>
  void take_turns(const Job& job, Supervisor& supervisor, Round round) {
    const int* active = pool_.active_in(number_);
    const int count = pool_.counts_of(number_)[kActive];
    const auto turn_of = [&](int slot) {
      return SlotTurn<Thread, Method, Full>(job, pool_, slot, pool_.states[slot],
                                            blocks_->statuses()[slot], pool_.vector(slot, 0),
                                            pool_.side(slot));
    };
    std::array<bool, kMostSlots> solves{};
    const bool has_rates = pool_.counts_of(number_)[kRates] > 0;
    run_widest([&] {
      for (int k = 0; has_rates && k < count; ++k) {
        const auto turn = turn_of(active[k]);
        solves[active[k]] = turn.needs_solve(round);
        if (solves[active[k]]) turn.form_side();
      }
    });
    if (!Full && InnerStages::can_take(pool_, solves.data(), count)) {
      inner_stages_.run(job, pool_, count, *blocks_, supervisor);
      round.cancels = supervisor.stopped();
    } else if (has_rates) {
      solve(job, solves);
      bool any_twice = false;
      run_widest([&] {
        for (int k = 0; k < count; ++k) {
          const auto turn = turn_of(active[k]);
          bool& again = solves[active[k]];
          again = again && turn.solves_twice();
          if (again) turn.form_second_side();
          any_twice |= again;
        }
      });
      if (any_twice) solve(job, solves);
    }
    run_widest([&] {
      std::array<int, kMostSlots> going_on{};
      int remaining = 0;
      LaneQuota quota;
      for (int k = 0; k < count; ++k) {
        if (!turn_of(active[k]).conclude(round, totals_)) continue;
        going_on[remaining++] = active[k];
        int& request = pool_.states[active[k]].unposted;
        if ((request & kOfMatrices) != 0 && !keeps_jacobians(job)) request |= kOfMatrices;
        quota.count(request);
      }
      quota.settle(lanes_, /*in_step=*/job.problem.tableau.stages > 0);

      Counts& lengths = pool_.counts_of(number_ + 1);
      for (int k = 0; k < remaining; ++k) {
        Round own = round;
        if (serves_ == kOfRates) own.next_serves |= quota.take(pool_.states[going_on[k]].unposted);
        auto turn = turn_of(going_on[k]);
        const Counts amounts = turn.plan(own);
        turn.post(own, amounts, lengths);
        for (int list = 0; list < kLists; ++list) lengths[list] += amounts[list];
      }
    });
  }

  Pool pool_{};
  InnerStages inner_stages_;
  Arrays arrays_;
  std::unique_ptr<sungpu::cpu::BlockPool> blocks_;
  cell::Totals totals_{};
  int lanes_ = sungpu::cpu::with_widest_lanes([](auto, auto width) -> int { return width; });
  int number_ = 0;  // of the next round, modulo the periods of the pool's lists
  int serves_ = 0;  // the kinds of request that it serves, besides those for matrices
  bool fills_ = false;
};

class ThreadEngine final : public Engine {
 public:
  ThreadEngine(const Design& design, Capacity capacity) : design_(design) {
    workers_.reserve(capacity.pools);
    for (int k = 0; k < capacity.pools; ++k) workers_.emplace_back(design, capacity.slots);
  }

  void run(const Job& job, Supervisor& supervisor, bool resume, cell::Totals& totals) override {
    if (!resume) share_out(job);
    const Queue::Counters& counters = *job.queue.counters;
    const auto report = [&] {
      supervisor.report_if_due(
          static_cast<std::int64_t>(__atomic_load_n(&counters.finished, __ATOMIC_RELAXED)));
    };
    std::atomic<int> running{0};
    sungpu::cpu::for_each_run(threads_, threads_, [&](int thread, std::int64_t, std::int64_t) {
      ++running;
      while (__atomic_load_n(&counters.suspicion, __ATOMIC_RELAXED) == 0 &&
             workers_[thread].run_round(job, supervisor)) {
        if (thread == 0) report();
      }
      --running;
      for (; thread == 0 && supervisor.reports_progress() && running > 0; report()) {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
    });
    for (Worker& worker : workers_) {
      totals += worker.take_totals();
    }
  }

  std::vector<Pool> pools() const override {
    std::vector<Pool> all;
    for (const Worker& worker : workers_) all.push_back(worker.pool());
    return all;
  }

  std::size_t bytes() const override { return workers_.size() * workers_.front().bytes(); }

 private:
  // A call with few cells fills only some slots of each pool, so that every thread gets a share.
  void share_out(const Job& job) {
    const std::int64_t cells = job.cells.count;
    threads_ = std::min(wanted_capacity(design_, cells).pools, static_cast<int>(workers_.size()));
    const auto slots = static_cast<int>(
        std::min<std::int64_t>(ceil_div<std::int64_t>(cells, threads_), workers_[0].pool().slots));
    for (int thread = 0; thread < threads_; ++thread)
      workers_[thread].restart(slots, job.problem.event_unknowns != nullptr);
  }

  Design design_;
  std::vector<Worker> workers_;
  int threads_ = 1;
};

}  // namespace

Capacity wanted_capacity(const Design& design, std::int64_t cells) {
  constexpr std::int64_t kLeastPassesOverCell = 1000;
  const int threads = sungpu::cpu::threads_for(cells, kLeastPassesOverCell * design.shape.entries);
  return {threads, static_cast<int>(std::min<std::int64_t>(ceil_div<std::int64_t>(cells, threads),
                                                           slots_of_thread(design)))};
}

// A pool of some slots takes no more than as many pools of one slot.
Capacity fit_capacity(const Design& design, Capacity wanted, std::size_t bytes) {
  if (bytes == SIZE_MAX) return wanted;
  const std::size_t one = Worker(design, 1).bytes();
  if (one > bytes) fail_for_one_cell(one, bytes);
  const auto cells = static_cast<int>(std::min<std::size_t>(bytes / one, wanted.cells()));
  const int pools = std::min(wanted.pools, cells);
  return {pools, cells / pools};
}

std::unique_ptr<Engine> make_engine(const Design& design, Capacity capacity) {
  return std::make_unique<ThreadEngine>(design, capacity);
}

}  // namespace sungpu::integrator::cpu
