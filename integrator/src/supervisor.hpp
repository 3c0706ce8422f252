// Calls the user's functions during one call of the integrator, and notes when one of them stops
// it. The engines then cancel the unfinished cells, so that every cell is left in a known state
// before an error is reported.
#pragma once

#include <sungpu/integrator.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <sungpu/cell/launch.hpp>

#include "core/error.hpp"
#include "core/held_exception.hpp"

namespace sungpu::integrator {

struct Callbacks {
  SUNGpuCellsFn rhs = nullptr, jacobian = nullptr, events = nullptr;
  cell::Launcher launcher = nullptr;
  void* user_data = nullptr;
  SUNGpuProgressFn progress = nullptr;
  void* progress_data = nullptr;
  SUNGpuCellsFn by_parameters = nullptr, couplings = nullptr;  // see sensitivities.hpp
  int parts_of_launcher = 1;  // how many parts the state had when the launcher was set
};

class Supervisor {
 public:
  Supervisor(const Callbacks& callbacks, std::int64_t cells)
      : callbacks_(callbacks), cells_(cells) {}

  // These five do nothing once the call is stopped. Several threads may use them at once.
  void rates(const SUNGpuWork& work) { call(callbacks_.rhs, "the right-hand side", work); }
  void events(const SUNGpuWork& work) { call(callbacks_.events, "the event function", work); }
  void jacobians(const SUNGpuWork& work) {
    callbacks_.jacobian != nullptr ? call(callbacks_.jacobian, "the Jacobian", work) : rates(work);
  }
  void by_parameters(const SUNGpuWork& work) { call(callbacks_.by_parameters, "df/dp", work); }
  void couplings(const SUNGpuWork& work) {
    call(callbacks_.couplings, "the Jacobian's derivatives", work);
  }

  // Runs `body` unless the call is stopped, and stops the call if it throws.
  template <class Body>
  void guard(const Body& body) noexcept {
    if (!stopped() && error_.guard(1, [&] { return body(), 0; }) != 0) stopped_ = true;
  }

  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }
  bool reports_progress() const { return callbacks_.progress != nullptr; }

  // Tells the user how many cells are finished, if it is time to. Only the thread that called the
  // integrator may do so. `finished` counts from the last call of skip_ahead().
  void report_if_due(std::int64_t finished) {
    if (report_is_due()) report(finished);
  }
  bool report_is_due() const { return reports_progress() && Clock::now() >= next_report_; }
  void skip_ahead(std::int64_t finished) { finished_before_ += finished; }

  void report(std::int64_t finished) {
    if (!reports_progress()) return;
    guard([&] {
      const auto all = static_cast<sunindextype>(finished_before_ + finished);
      if (callbacks_.progress(all, static_cast<sunindextype>(cells_), callbacks_.progress_data) !=
          0) {
        stopped_ = true;
      }
    });
    next_report_ = Clock::now() + std::chrono::milliseconds(50);
  }

  void rethrow() const { error_.rethrow(); }

 private:
  using Clock = std::chrono::steady_clock;

  void call(SUNGpuCellsFn function, const char* name, const SUNGpuWork& work) {
    guard([&] {
      const int code = function(&work, callbacks_.user_data);
      if (code != 0) fail(Fault::external, "the callback for ", name, " returned ", code);
    });
  }

  const Callbacks& callbacks_;
  std::int64_t cells_, finished_before_ = 0;
  Clock::time_point next_report_;
  std::atomic<bool> stopped_{false};
  HeldException error_;
};

}  // namespace sungpu::integrator
