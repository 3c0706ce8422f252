#include "integrator/launching.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/cpu/parallel.hpp"

namespace sungpu::integrator {
namespace {

// A cell whose model throws has not been written yet. A launch that cancels never calls the model.
void run_one_cell(const Callbacks& callbacks, cell::Launch& launch, long long cell,
                  Supervisor& supervisor) {
  launch.first = cell;
  launch.end = cell + 1;
  const auto run = [&](bool cancels) {
    launch.cancels = cancels;
    callbacks.launcher(&launch, nullptr, callbacks.user_data);
  };
  bool finished = false;
  supervisor.guard([&] {
    run(false);
    finished = true;
  });
  if (!finished) run(true);
}

cell::Totals run_on_threads(const Callbacks& callbacks, const cell::Launch& shared,
                            Supervisor& supervisor) {
  constexpr long long kCellsAtOnce = 8, kLeastPassesOverCell = 1000;
  const long long count = shared.cells.count, n = shared.problem.n;
  const int threads = sungpu::cpu::threads_for(ceil_div(count, kCellsAtOnce),
                                               kCellsAtOnce * kLeastPassesOverCell * n * n);
  std::atomic<long long> taken{0}, finished{0};
  std::mutex mutex;
  cell::Totals all{};
  sungpu::cpu::for_each_run(threads, threads, [&](int thread, std::int64_t, std::int64_t) {
    cell::Totals own{};
    cell::Launch launch = shared;
    launch.totals = &own;
    for (long long first = 0; (first = taken.fetch_add(kCellsAtOnce)) < count;) {
      const long long end = std::min(first + kCellsAtOnce, count);
      for (long long cell = first; cell < end; ++cell) {
        run_one_cell(callbacks, launch, cell, supervisor);
      }
      finished += end - first;
      if (thread == 0) supervisor.report_if_due(finished);
    }
    const std::lock_guard lock(mutex);
    all += own;
  });
  return all;
}

}  // namespace

cell::Totals Launching::run(const Callbacks& callbacks, const cell::Launch& launch,
                            const std::shared_ptr<Executor>& executor, Supervisor& supervisor) {
  if (!executor->on_device()) return run_on_threads(callbacks, launch, supervisor);
  if (totals_.size() == 0) totals_ = Buffer<cell::Totals>(executor, 1);
  return run_on_device(callbacks, launch, *executor, supervisor);
}

// A kernel cannot be interrupted, so a caller who watches the progress gets several smaller ones.
cell::Totals Launching::run_on_device(const Callbacks& callbacks, cell::Launch launch,
                                      Executor& executor, Supervisor& supervisor) {
  constexpr long long kCellsBetweenReports = 1 << 18, kMostCells = 1 << 30;
  const long long at_once = supervisor.reports_progress() ? kCellsBetweenReports : kMostCells;
  cell::Totals all{};
  launch.totals = totals_.data();
  for (launch.first = 0; launch.first < launch.cells.count; launch.first = launch.end) {
    launch.end = std::min(launch.first + at_once, launch.cells.count);
    launch.cancels = supervisor.stopped();
    totals_.zero();
    const int code = callbacks.launcher(&launch, executor.stream(), callbacks.user_data);
    if (code != 0) fail(Fault::external, "the model's kernel could not start: CUDA error ", code);
    all += executor.download_one(launch.totals);
    supervisor.report_if_due(launch.end);
  }
  return all;
}

}  // namespace sungpu::integrator
