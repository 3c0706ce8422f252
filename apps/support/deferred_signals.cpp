#include "support/deferred_signals.hpp"

#include <atomic>
#include <cstddef>
#include <exception>

namespace support {
namespace {

std::atomic<int> noted_signal{0};
static_assert(std::atomic<int>::is_always_lock_free, "a signal handler may use no other kind");

}  // namespace

// SA_RESTART is deliberately not set, so a signal interrupts a blocked system call. Otherwise a
// write to a pipe that nobody reads could not be stopped.
DeferredSignals::DeferredSignals() {
  struct sigaction note {};
  note.sa_handler = [](int signal) { noted_signal = signal; };
  sigemptyset(&note.sa_mask);
  for (std::size_t k = 0; k < kSignals.size(); ++k) {
    sigaction(kSignals[k], nullptr, &previous_[k]);
    if (previous_[k].sa_handler != SIG_IGN) sigaction(kSignals[k], &note, nullptr);
  }
}

DeferredSignals::~DeferredSignals() {
  for (std::size_t k = 0; k < kSignals.size(); ++k) sigaction(kSignals[k], &previous_[k], nullptr);
  const int signal = noted_signal.exchange(0);
  if (signal != 0 && std::uncaught_exceptions() == 0) std::raise(signal);
}

int DeferredSignals::pending() { return noted_signal; }

}  // namespace support
