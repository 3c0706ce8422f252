#include "reactors/cvode/ignition.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/buffer.hpp"
#include "core/tasks/for_each.hpp"
#include "reactors/common/tolerances.hpp"
#include "reactors/cvode/ignition_watch.hpp"

namespace sungpu::kinetics {
namespace {

// The default numbers of cases in a batch. Each cell forces small steps on its whole batch while it
// ignites, so larger batches take more steps. On a CPU the cost of a step also grows with the
// number of cells, so a batch is only large enough to fill a SIMD register. On a GPU a step costs
// the same for one cell as for a thousand, so a batch has about a thousand.
constexpr std::size_t kCasesOnHost = 4;
constexpr std::size_t kCasesOnDevice = 1024;

class IgnitionJob {
 public:
  IgnitionJob(const Chemistry& chemistry, const Settings& settings, const std::vector<Case>& cases,
              int samples, const Progress& progress)
      : chemistry_(chemistry),
        settings_(settings),
        cases_(cases),
        samples_(samples),
        progress_(progress),
        order_(cases.size()),
        outcomes_(cases.size()) {
    // Sorting puts similar cases into the same batch.
    const auto key = [&](std::size_t k) {
      return std::tie(cases[k].end_time, cases[k].pressure, cases[k].temperature);
    };
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_sort(order_.begin(), order_.end(),
                     [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
  }

  Ignitions run() && {
    const std::size_t most = batch_size(chemistry_, settings_, kCasesOnHost, kCasesOnDevice);
    const Statistics statistics =
        for_each_batch(schedule(chemistry_, settings_, even_ends(cases_.size(), most)),
                       [&](const Share& share) { return run_or_split(share); });
    return {std::move(outcomes_), statistics};
  }

 private:
  // Runs a batch of cases. If the integration fails, the batch is split in half and each half is
  // run again, until every failing case is alone. The other cases thus still get their results.
  Statistics run_or_split(const Share& share) {
    Statistics total;
    for (std::vector pending{std::pair(share.first, share.end)}; !pending.empty();) {
      const auto [low, high] = pending.back();
      pending.pop_back();
      try {
        require_running();
        total += run_batch(low, high, share.turn);
      } catch (const IntegrationError& error) {
        if (high - low == 1) {
          outcomes_[order_[low]].error = error.what();
        } else {
          pending.insert(pending.end(), {{low, (low + high) / 2}, {(low + high) / 2, high}});
        }
      } catch (const std::bad_alloc&) {
        abandon(low, high, "out of memory");
      } catch (const std::exception& error) {
        abandon(low, high, error.what());
      }
    }
    return total;
  }

  // Marks cases `first` to `end` - 1 of the sorted order as failed, after an error that they did
  // not cause. It also keeps any further batch from starting.
  void abandon(std::size_t first, std::size_t end, const std::string& cause) {
    const std::lock_guard lock(mutex_);
    if (stop_cause_.empty()) stop_cause_ = cause;
    for (std::size_t k = first; k < end; ++k) {
      outcomes_[order_[k]].error = stop_cause_;
      outcomes_[order_[k]].abandoned = true;
    }
  }

  void require_running() {
    const std::lock_guard lock(mutex_);
    if (!stop_cause_.empty()) throw std::runtime_error(stop_cause_);
  }

  Statistics run_batch(std::size_t first, std::size_t end, Turn turn) {
    const std::size_t count = end - first;
    const int n = chemistry_.model().size.unknowns();
    std::vector<double> states, durations, memory;
    std::vector<SteepestRise> rises;
    for (std::size_t k = first; k < end; ++k) {
      const Case& c = cases_[order_[k]];
      const std::vector<double> state = c.state(chemistry_.model().size);
      states.insert(states.end(), state.begin(), state.end());
      durations.push_back(c.end_time);
      rises.emplace_back(c.temperature);
      memory.insert(memory.end(), {c.temperature + kIgnitionRise, c.temperature, c.temperature,
                                   IgnitionWatch::kNotYet});
    }

    Batch batch(chemistry_, settings_, states, durations, turn,
                ignition_tolerances(chemistry_.model(), states, durations));
    const auto vector = [&](const std::vector<double>& values) {
      return batch.stream().make_vector(values, batch.context());
    };
    const support::Vector kept = vector(memory);
    const support::Vector curves = vector(std::vector<double>(count * samples_ + 1));
    void* const stream = batch.stream().handle();
    const auto watched_rises =
        buffer_of(make_executor(memory_type(chemistry_.space()), nullptr, stream), rises);
    IgnitionWatch watch{n,
                        nullptr,
                        0,
                        0,
                        0,
                        support::data_of(kept.get()),
                        samples_,
                        support::data_of(curves.get()),
                        watched_rises.data()};
    while (!batch.finished()) {
      batch.step();
      progress_(static_cast<double>(count) * (batch.time() - watch.now));
      // A step can be so short that the time does not change in floating point. Such a step is not
      // passed to the IgnitionWatch, which would divide by zero.
      if (batch.time() == watch.now) continue;
      watch.before_previous = std::exchange(watch.previous, std::exchange(watch.now, batch.time()));
      watch.state = support::data_of(batch.state());
      for_each_index(chemistry_.space(), stream, static_cast<std::int64_t>(count), 1, watch);
    }

    batch.fetch(states);
    watched_rises.download(rises.data());
    memory = support::values_of(kept.get());
    const std::vector<double> samples = support::values_of(curves.get());
    for (std::size_t cell = 0; cell < count; ++cell) {
      Outcome& outcome = outcomes_[order_[first + cell]];
      const double crossing = memory[cell * IgnitionWatch::kFields + IgnitionWatch::kCrossing];
      if (crossing != IgnitionWatch::kNotYet) outcome.ignition_delay = crossing * durations[cell];
      outcome.steepest_rise = rises[cell].time() * durations[cell];
      outcome.final_temperature = states[(cell + 1) * n - 1];
      outcome.curve.assign(&samples[cell * samples_], &samples[(cell + 1) * samples_]);
    }
    return batch.statistics();
  }

  const Chemistry& chemistry_;
  const Settings& settings_;
  const std::vector<Case>& cases_;
  int samples_;
  const Progress& progress_;
  std::vector<std::size_t> order_;
  std::vector<Outcome> outcomes_;
  std::mutex mutex_;
  std::string stop_cause_;  // the first error that stopped the job; empty until then
};

}  // namespace

Ignitions ignite_in_batches(const Chemistry& chemistry, const Settings& settings,
                            const std::vector<Case>& cases, int curve_samples,
                            const Progress& progress) {
  return IgnitionJob(chemistry, settings, cases, curve_samples, progress).run();
}

}  // namespace sungpu::kinetics
