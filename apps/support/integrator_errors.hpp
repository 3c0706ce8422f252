// What goes wrong inside an integrator, kept until control is back in C++.
#pragma once

#include <string>

#include "core/error.hpp"
#include "core/held_exception.hpp"
#include "support/handles.hpp"

namespace support {

// The result of a linear solver's operation that ends the integration. Most other codes count as
// success.
inline constexpr int kSolverFailed = sungpu::kSolverCodes.external;

// It keeps the last message, which SUNDIALS would print, and the exception of a callback, which
// must not cross its C frames. It must outlive the integrator, and the context must outlive it.
class IntegratorErrors : public sungpu::HeldException {
 public:
#if SUNDIALS_VERSION_MAJOR >= 7
  explicit IntegratorErrors(SUNContext context) : context_(context) {
    const auto keep = [](int, const char*, const char*, const char* message, SUNErrCode, void* self,
                         SUNContext) {
      static_cast<IntegratorErrors*>(self)->message_ = message != nullptr ? message : "";
    };
    check(SUNContext_ClearErrHandlers(context), "clear the error handlers");
    check(SUNContext_PushErrHandler(context, keep, this), "set an error handler");
  }
  ~IntegratorErrors() { SUNContext_PopErrHandler(context_); }
#else
  explicit IntegratorErrors(SUNContext /*context*/) {}
  ~IntegratorErrors() = default;

  // Before release 7, each integrator has a handler of its own: this, with the errors as its data.
  static void keep(int /*code*/, const char* /*module*/, const char* /*function*/, char* message,
                   void* self) {
    static_cast<IntegratorErrors*>(self)->message_ = message;
  }
#endif
  IntegratorErrors(const IntegratorErrors&) = delete;
  IntegratorErrors& operator=(const IntegratorErrors&) = delete;

  const std::string& message() const { return message_; }

 private:
#if SUNDIALS_VERSION_MAJOR >= 7
  SUNContext context_;
#endif
  std::string message_;
};

}  // namespace support
