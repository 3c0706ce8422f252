// Keeps the errors that occur inside an integrator until control is back in C++.
#pragma once

#include <string>

#include "core/error.hpp"
#include "core/held_exception.hpp"
#include "support/handles.hpp"

namespace support {

// A linear solver's Setup or Solve returns this code to make the integrator stop with an error. An
// arbitrary negative code would not do, because SUNDIALS' integrators treat most codes that they do
// not know as success.
inline constexpr int kSolverFailed = sungpu::kSolverCodes.external;

// Stores the last error message that SUNDIALS would have printed. It also stores any exception from
// a callback, because an exception must not pass through SUNDIALS' C code. This object must outlive
// the integrator, and the SUNContext must outlive this object.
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

  // Before SUNDIALS 7, each integrator has its own error handler. Install this function as that
  // handler, with this object as its data.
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
