// Lets a program save its work before a request to stop takes effect.
#pragma once

#include <array>
#include <csignal>

namespace support {

// While an object of this class exists, SIGINT, SIGTERM and SIGHUP do not end the process, but are
// only recorded. A signal that the process already ignores stays ignored.
//
// The destructor raises the recorded signal, so that the shell or the scheduler sees that the
// signal ended the process. It skips this while an exception is propagating, because the process
// would end before the exception's message is printed. Objects may be nested, and only the main
// thread may create them.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  // Returns the recorded signal, or 0. Any thread may call this.
  static int pending();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace support
