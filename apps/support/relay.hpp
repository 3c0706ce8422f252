// What goes wrong inside an integrator, kept until control is back in C++.
#pragma once

#include <exception>
#include <string>

#include "support/handles.hpp"

namespace support {

// The result of a linear solver's operation that ends the integration. Most other codes count as
// success.
#if SUNDIALS_VERSION_MAJOR >= 7
inline constexpr int kSolverFailed = SUN_ERR_EXT_FAIL;
#else
inline constexpr int kSolverFailed = SUNLS_PACKAGE_FAIL_UNREC;
#endif

// It keeps the last message, which SUNDIALS would print, and the exception of a callback, which
// must not cross its C frames. It must outlive the integrator, and the context must outlive it.
class Relay {
 public:
#if SUNDIALS_VERSION_MAJOR >= 7
  explicit Relay(SUNContext context) : context_(context) {
    const auto keep = [](int, const char*, const char*, const char* message, SUNErrCode, void* self,
                         SUNContext) {
      static_cast<Relay*>(self)->message_ = message != nullptr ? message : "";
    };
    check(SUNContext_ClearErrHandlers(context), "clear the error handlers");
    check(SUNContext_PushErrHandler(context, keep, this), "set an error handler");
  }
  ~Relay() { SUNContext_PopErrHandler(context_); }
#else
  explicit Relay(SUNContext /*context*/) {}
  ~Relay() = default;

  // Before release 7, each integrator has a handler of its own: this, with the relay as its data.
  static void keep(int /*code*/, const char* /*module*/, const char* /*function*/, char* message,
                   void* self) {
    static_cast<Relay*>(self)->message_ = message;
  }
#endif
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  // Runs the body of a callback: its code, or `fatal` if it throws.
  template <class Body>
  int guard(int fatal, const Body& body) noexcept {
    try {
      return body();
    } catch (...) {
      exception_ = std::current_exception();
      return fatal;
    }
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }
  const std::string& message() const { return message_; }

 private:
#if SUNDIALS_VERSION_MAJOR >= 7
  SUNContext context_;
#endif
  std::string message_;
  std::exception_ptr exception_;
};

}  // namespace support
