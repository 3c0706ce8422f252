// The GPU's engine, which has one pool. The host queues a few rounds ahead of the device, and reads
// a bulletin to learn how large the launches must be and when to stop. It never waits for a round.
//
// Most rounds have short lists, so their latency counts as much as their throughput. The
// factorisation therefore runs on a second stream, and only some rounds evaluate Jacobians. Under
// BDF, a slot that needs factors sits out a round, so that the others need not wait for them. All
// callbacks are queued on the caller's stream, so they may share memory.
#include "integrator/engine.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "integrator/cuda/kernels.cuh"
#include "integrator/sensitivities.hpp"

namespace sungpu::integrator::cuda {
namespace {

using sungpu::cuda::BesideCaptures;
using sungpu::cuda::check;
using sungpu::cuda::DeviceScope;

struct FreePinned {
  void operator()(Bulletin* bulletin) const {
    const BesideCaptures relaxed;
    cudaFreeHost(bulletin);
  }
};

// Says which requests each round serves. If there are events, their rounds lie between the others,
// so that neither kind launches the other's kernels.
//
// Rounds are counted from the one that fills the slots, and most cells take their first step in the
// third after it. A Rosenbrock method needs a Jacobian in every step, so the period of the
// Jacobians is a step's length, and keeps all slots in step.
class Schedule {
 public:
  explicit Schedule(const cell::Problem& problem)
      : has_events_(problem.event_count > 0),
        in_step_(problem.tableau.stages > 0),
        period_(in_step_ ? rounds_of_step(problem.tableau.stages)
                         : 3 + std::min(problem.most_jacobian_age, kLongestPeriod - 3)),
        jacobians_until_(problem.mass.start != nullptr ? 24 : 0) {}

  int serves(int round, bool most_slots_wait) const {
    if (has_events_ && round % 2 == 0) return cell::request::kEvents;
    const int k = has_events_ ? (round + 1) / 2 : round;
    const bool has_jacobians =
        k < jacobians_until_ || k % period_ == 3 % period_ || (most_slots_wait && !in_step_);
    return kOfRates | (has_jacobians ? kOfMatrices : cell::request::kFactors);
  }

 private:
  // A longer one makes the hardest cells wait, and a shorter one holds up all the others.
  static constexpr int kLongestPeriod = 8;

  static int rounds_of_step(int stages) {
    return cell::Tableau::repeats_first_point(stages) ? stages - 1 : stages;
  }

  bool has_events_, in_step_;
  int period_;
  int jacobians_until_;  // the search for consistent initial values needs one in every other round
};

class DeviceEngine final : public Engine {
 public:
  DeviceEngine(const Design& design, int slots)
      : executor_(design.executor),
        launches_{*executor_,
                  sungpu::cuda::device_attribute(*executor_, cudaDevAttrMultiProcessorCount),
                  sungpu::cuda::can_start_early()},
        arrays_(executor_,
                [&](Arrays& arrays) {
                  arrays.add_pool(pool_, design.shape, slots, 1);
                  arrays.add(totals_, kTotals);
                }),
        side_(sungpu::cuda::make_executor_beside(*executor_)),
        blocks_(design.pattern, slots, side_, design.options) {
    clear(pool_, *executor_);
    side_->wait();
  }

  void run(const Job& job, Supervisor& supervisor, bool resume, cell::Totals& totals) override {
    const DeviceScope scope(executor_->device());
    const TurnsJob turns{job, pool_, blocks_.statuses(), totals_, bulletin()};
    const Schedule schedule(job.problem);
    executor_->zero(totals_, sizeof *totals_ * kTotals);
    if (!resume) {
      round_ = {0, /*fills=*/true, /*next_serves=*/0,
                /*factors_lag=*/job.problem.tableau.stages == 0, false};
      most_ = static_cast<int>(std::min<std::int64_t>(job.cells.count, pool_.slots));
      executor_->zero(pool_.counts, sizeof(Counts) * Pool::kCountedRounds);
      if (job.problem.event_unknowns != nullptr) hide_unknowns_from_events();
    }
    bulletin_->post({round_.number - 1, most_}, false, 0);

    for (; keep_pace(supervisor); ++round_.number, round_.fills = false) {
      const int serves = round_.next_serves;
      serve_requests(job, supervisor, serves);
      round_.next_serves = schedule.serves(round_.number + 1, bulletin_->most_wait_for_jacobians());
      round_.cancels = supervisor.stopped();
      if ((serves & kOfRates) != 0 && !round_.cancels) {
        solve(launches_, turns, blocks_.solver(), round_, most_);
      }
      conclude_turns(launches_, turns, round_, most_);
    }
    side_->wait();
    std::array<cell::Totals, kTotals> parts;
    executor_->download(parts.data(), totals_, sizeof parts);
    for (const cell::Totals& part : parts) totals += part;
  }

  std::vector<Pool> pools() const override { return {pool_}; }
  std::size_t bytes() const override { return arrays_.bytes() + blocks_.bytes(); }
  bool stores_single() const override {
    return blocks_.solver().stored.layout == sungpu::cuda::StoredFactors::Layout::packed_single;
  }

 private:
  // Enough rounds are queued that the device never waits for the host. Each one more is wasted at
  // the end of a call.
  static constexpr int kRoundsAhead = 3;

  Bulletin* bulletin() {
    if (bulletin_) return bulletin_.get();
    const BesideCaptures relaxed;
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, sizeof(Bulletin), cudaHostAllocMapped), "pin host memory");
    bulletin_.reset(static_cast<Bulletin*>(memory));
    return bulletin_.get();
  }

  // A double with all bits set is a NaN.
  void hide_unknowns_from_events() {
    check(cudaMemsetAsync(pool_.events.states, 0xff, sizeof(double) * pool_.event_values(),
                          sungpu::cuda::stream_of(*executor_)),
          "fill memory");
  }

  // Waits until the device is near enough, and returns whether another round is needed. The number
  // of active slots never rises, so an old one is a bound for the next launches.
  bool keep_pace(Supervisor& supervisor) {
    require(round_.number < INT_MAX - Pool::kCountedRounds, "a call cannot take more than ",
            round_.number, " rounds; advance the cells in shorter intervals");
    constexpr int kLooksBetweenChecks = 1 << 16;
    Bulletin::Lists lists{};
    for (int looks = 1;; ++looks) {
      lists = bulletin_->lists();
      if (round_.number - lists.round <= kRoundsAhead) break;
      // This throws if a kernel has failed, after which nothing more is published.
      if (looks % kLooksBetweenChecks == 0) sungpu::cuda::is_idle(*executor_);
    }
    if (lists.active <= 0) return false;
    most_ = lists.active;
    supervisor.report_if_due(bulletin_->finished());
    return true;
  }

  void serve_requests(const Job& job, Supervisor& supervisor, int serves) {
    const Counts& counts = pool_.counts_of(round_.number);
    const SlotShape& shape = pool_.shape;
    void* stream = executor_->stream();
    if ((serves & cell::request::kJacobian) != 0) {
      evaluate_jacobians(job, supervisor);
    }
    if ((serves & cell::request::kFactors) != 0 && !supervisor.stopped()) start_factoring(job);
    if (round_.factors_lag) await_factors(round_.number - 1);
    if ((serves & kOfRates) != 0) {
      const SUNGpuWork work = pool_.rates.work(&counts[kRates], most_ * shape.rates_items, stream);
      supervisor.rates(work);
      if (evaluate_sensitivities(pool_, work, supervisor)) {
        add_products(*executor_, job, pool_, work);
      }
    }
    if ((serves & cell::request::kEvents) != 0) {
      supervisor.events(pool_.events.work(&counts[kEvents], most_ * cell::kSamples, stream));
    }
    if (!round_.factors_lag) await_factors(round_.number);
  }

  void evaluate_jacobians(const Job& job, Supervisor& supervisor) {
    SUNGpuWork work =
        pool_.jacobian_items.work(&pool_.counts_of(round_.number)[kJacobians],
                                  most_ * pool_.shape.jacobian_items, executor_->stream());
    const bool in_place = pool_.shape.jacobians_in_place != 0;
    if (in_place) {
      work.results = pool_.jacobians;
      work.result_rows = pool_.to_differentiate;
    }
    supervisor.jacobians(work);
    if (in_place || supervisor.stopped()) return;
    store_jacobians(*executor_, job, pool_, round_.number, most_);
    if (evaluate_couplings(pool_, work, supervisor)) store_couplings(*executor_, job, pool_, work);
  }

  void await_factors(int round) {
    cudaEvent_t factored = factored_[round & 1].get();
    check(cudaStreamWaitEvent(sungpu::cuda::stream_of(*executor_), factored), "order two streams");
  }

  void start_factoring(const Job& job) {
    executor_->order(executor_->stream(), side_->stream());
    const Weights weights{pool_.vector(0, cell::kWeight),
                          {pool_.slots, static_cast<int>(pool_.shape.pitch())}};
    blocks_.factor(
        blocks_.matrices(pool_.jacobians, pool_.scales, job.jacobians.mass_by_entry),
        {most_, &pool_.counts_of(round_.number)[kFactors], pool_.to_factor_in(round_.number)},
        weights);
    check(cudaEventRecord(factored_[round_.number % 2].get(), sungpu::cuda::stream_of(*side_)),
          "record an event");
  }

  std::shared_ptr<Executor> executor_;
  Launches launches_;
  Pool pool_{};
  cell::Totals* totals_ = nullptr;
  Arrays arrays_;
  std::shared_ptr<Executor> side_;
  sungpu::cuda::BlockPool blocks_;
  std::array<sungpu::cuda::Event, 2> factored_{sungpu::cuda::make_event(),
                                               sungpu::cuda::make_event()};
  std::unique_ptr<Bulletin, FreePinned> bulletin_;
  Round round_{};  // the next one
  int most_ = 0;   // a bound on its active slots
};

// The stride of the items is a multiple of the slots, and is aligned if they are.
int rounded_down(std::int64_t slots) {
  return static_cast<int>(slots < 256 ? slots : slots / 32 * 32);
}

}  // namespace

// More slots than these gain nothing, since a round's latency is by then a small part of its time.
Capacity wanted_capacity(const Design& design, std::int64_t cells) {
  constexpr int kMostSlots = 1 << 18, kMostItems = 1 << 30;
  const int most =
      std::min(kMostSlots, kMostItems / std::max(design.shape.jacobian_items, cell::kSamples));
  return {1, rounded_down(std::min<std::int64_t>(cells < 256 ? cells : cells + 31, most))};
}

// No further slot takes more memory than the second, apart from the padding of the arrays.
Capacity fit_capacity(const Design& design, Capacity wanted, std::size_t bytes) {
  constexpr std::size_t kPaddingOfPool = 24 * Arrays::kAlignment;  // it has that many arrays
  const DeviceScope scope(design.executor->device());
  const std::size_t one = DeviceEngine(design, 1).bytes();
  if (one > bytes) fail_for_one_cell(one, bytes);
  if (one <= bytes / wanted.slots) return wanted;
  if (one > bytes / 2) return {1, 1};
  const std::size_t each = DeviceEngine(design, 2).bytes() - one + kPaddingOfPool;
  return {1, rounded_down(std::min<std::int64_t>(1 + (bytes - one) / each, wanted.slots))};
}

std::unique_ptr<Engine> make_engine(const Design& design, Capacity capacity) {
  const DeviceScope scope(design.executor->device());
  return std::make_unique<DeviceEngine>(design, capacity.slots);
}

}  // namespace sungpu::integrator::cuda
