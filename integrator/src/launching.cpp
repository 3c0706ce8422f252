#include "integrator/launching.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/cpu/parallel.hpp"

namespace sungpu::integrator {
namespace {

constexpr int kStop = 1;

// A cell whose model throws has not been written yet. A launch that cancels never calls the model.
void run_one_cell(const Callbacks& callbacks, cell::Launch& launch, long long cell,
                  Supervisor& supervisor) {
  launch.first = cell;
  launch.end = cell + 1;
  const auto run = [&](bool cancels) {
    launch.ledger->stop = cancels ? 1 : 0;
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
    cell::Ledger own{};
    cell::Launch launch = shared;
    launch.ledger = &own;
    for (long long first = 0; (first = taken.fetch_add(kCellsAtOnce)) < count;) {
      const long long end = std::min(first + kCellsAtOnce, count);
      for (long long cell = first; cell < end; ++cell) {
        run_one_cell(callbacks, launch, cell, supervisor);
      }
      finished += end - first;
      if (thread == 0) supervisor.report_if_due(finished);
    }
    const std::lock_guard lock(mutex);
    all += own.totals;
  });
  return all;
}

void start_kernels(const Callbacks& callbacks, cell::Launch launch, Slice slice,
                   const Executor& executor) {
  constexpr long long kMostCells = 1 << 30;
  for (launch.first = slice.first; launch.first < slice.end; launch.first = launch.end) {
    launch.end = std::min(launch.first + kMostCells, slice.end);
    const int code = callbacks.launcher(&launch, executor.stream(), callbacks.user_data);
    if (code != 0) fail(Fault::external, "the model's kernel could not start: CUDA error ", code);
  }
}

}  // namespace

cell::Totals Launching::run(const Callbacks& callbacks, cell::Launch launch,
                            const Transfers* transfers, const std::shared_ptr<Executor>& executor,
                            Supervisor& supervisor) {
  if (!executor->on_device()) return run_on_threads(callbacks, launch, supervisor);
  if (ledger_.size() == 0) ledger_ = buffer_of(executor, std::vector<cell::Ledger>(1));

  // The ledger is clear between two calls. It is dropped if an exception leaves that in doubt.
  Buffer<cell::Ledger> ledger = std::move(ledger_);
  launch.ledger = ledger.data();
  if (supervisor.stopped()) executor->upload(&launch.ledger->stop, &kStop, sizeof kStop);
  if (transfers != nullptr) {
    run_in_slices(callbacks, launch, *transfers, *executor, supervisor);
  } else {
    start_kernels(callbacks, launch, {0, launch.cells.count}, *executor);
    watch(*launch.ledger, *executor, supervisor);
  }
  const cell::Totals totals = executor->download_one(&launch.ledger->totals);
  ledger.zero();
  ledger_ = std::move(ledger);
  return totals;
}

// The copies of one slice overlap the work on the others. Each slice has a stream of its own, so
// that its slowest cells hold up no other.
void Launching::run_in_slices(const Callbacks& callbacks, const cell::Launch& launch,
                              const Transfers& transfers, Executor& executor,
                              Supervisor& supervisor) {
  constexpr long long kMostSlices = 4, kLeastCells = 1 << 17;
  const long long cells = launch.cells.count;
  const long long slices = std::clamp(cells / kLeastCells, 1LL, kMostSlices);
  if constexpr (kHaveCuda) {
    while (static_cast<long long>(of_slices_.size()) < slices - 1) {
      of_slices_.push_back(sungpu::cuda::make_executor_beside(executor));
    }
  }
  const auto slice = [&](int k) { return Slice{cells * k / slices, cells * (k + 1) / slices}; };
  const auto own = [&](int k) -> Executor& { return k + 1 < slices ? *of_slices_[k] : executor; };

  try {
    for (int k = 0; k < slices; ++k) {
      executor.order(executor.stream(), own(k).stream());
      transfers.upload(slice(k), own(k));
      start_kernels(callbacks, launch, slice(k), own(k));
    }
    for (int k = 0; k < slices; ++k) {
      watch(*launch.ledger, own(k), supervisor);
      transfers.download(slice(k), own(k));
    }
  } catch (...) {
    // The slices' memory is freed in the order of the integrator's stream.
    for (int k = 0; k < slices; ++k) executor.order(own(k).stream(), executor.stream());
    throw;
  }
}

// Reports the progress until the kernels have ended, and passes a cancellation on to them. The
// ledger is reached through another stream. A short call ends before the first report is due.
void Launching::watch([[maybe_unused]] cell::Ledger& ledger, [[maybe_unused]] Executor& executor,
                      [[maybe_unused]] Supervisor& supervisor) {
  if constexpr (kHaveCuda) {
    if (!supervisor.reports_progress()) return;
    for (bool is_long = false; !sungpu::cuda::is_idle(executor) && !supervisor.stopped();) {
      if (is_long) std::this_thread::sleep_for(std::chrono::microseconds(200));
      if (!supervisor.report_is_due()) continue;
      is_long = true;
      if (!side_) side_ = sungpu::cuda::make_executor_beside(executor);
      unsigned long long finished = 0;
      side_->copy(&finished, &ledger.finished, sizeof finished);
      side_->wait();
      supervisor.report(static_cast<std::int64_t>(finished));
      if (supervisor.stopped()) side_->upload(&ledger.stop, &kStop, sizeof kStop);
    }
  }
}

}  // namespace sungpu::integrator
