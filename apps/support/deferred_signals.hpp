// Lets a program save its work before a request to stop takes effect.
#pragma once

#include <array>
#include <csignal>

namespace support {

// While one lives, SIGINT, SIGTERM and SIGHUP are only noted, unless the process ignores them. Its
// destructor then raises the noted signal, so that the shell or the scheduler sees the usual end.
// If an exception is under way it does not, since that error has yet to be printed. They may be
// nested, and belong to the main thread.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  // The signal that has come, or 0. Any thread may ask.
  static int pending();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace support
