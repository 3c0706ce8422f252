// Error handling. Inside the library, a failure is an exception. The C interface turns the
// exception into a SUNDIALS return code, and keeps its message as the thread's last error.
#pragma once

#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_matrix.h>

#include <cstdint>
#include <cstring>
#include <new>
#include <sstream>
#include <stdexcept>
#include <string>

namespace sungpu {

enum class Fault { null_argument, bad_argument, no_memory, external, bad_block };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const noexcept { return fault_; }

 private:
  Fault fault_;
};

template <class... Parts>
[[noreturn]] void fail(Fault fault, const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw Error(fault, message.str());
}

template <class... Parts>
void require(bool condition, const Parts&... complaint) {
  if (!condition) fail(Fault::bad_argument, complaint...);
}

template <class T>
T* non_null(T* pointer, const char* name) {
  if (pointer == nullptr) fail(Fault::null_argument, name, " is NULL");
  return pointer;
}

// Reads an enumeration argument as an int. A C caller may pass any int, and in C++ it is undefined
// behaviour to read an out-of-range value as the enumeration's type.
template <class Enum>
int unchecked_value(const Enum& argument) {
  static_assert(sizeof(Enum) == sizeof(int));
  int value = 0;
  std::memcpy(&value, &argument, sizeof value);
  return value;
}

// The error codes that one kind of SUNDIALS object returns. Integrators compare a solver's result
// with a fixed list of codes and take any other value for success, so a solver must return only the
// codes in kSolverCodes for these failures.
struct Codes {
  int null_argument, bad_argument, no_memory, external;
};

#if SUNDIALS_VERSION_MAJOR >= 7
inline constexpr Codes kSolverCodes{SUN_ERR_ARG_CORRUPT, SUN_ERR_ARG_INCOMPATIBLE, SUN_ERR_MEM_FAIL,
                                    SUN_ERR_EXT_FAIL};
inline constexpr Codes kMatrixCodes = kSolverCodes;
#else
inline constexpr Codes kSolverCodes{SUNLS_MEM_NULL, SUNLS_ILL_INPUT, SUNLS_MEM_FAIL,
                                    SUNLS_PACKAGE_FAIL_UNREC};
inline constexpr Codes kMatrixCodes{SUNMAT_ILL_INPUT, SUNMAT_ILL_INPUT, SUNMAT_MEM_FAIL,
                                    SUNMAT_OPERATION_FAIL};
#endif

// Keeps "function: cause" as this thread's last error, and returns the code for the fault.
int report(const char* function, const char* cause, Fault fault, const Codes& codes) noexcept;

const char* last_error() noexcept;

// The number of errors that this thread has reported so far.
std::uint64_t errors_reported() noexcept;

// Runs the body of a C function. Returns 0, or the code for the exception that the body threw.
template <class Body>
int guarded(const char* function, const Codes& codes, const Body& body) noexcept {
  try {
    body();
    return 0;
  } catch (const Error& error) {
    return report(function, error.what(), error.fault(), codes);
  } catch (const std::bad_alloc&) {
    return report(function, "out of host memory", Fault::no_memory, codes);
  } catch (const std::exception& error) {
    return report(function, error.what(), Fault::external, codes);
  } catch (...) {
    return report(function, "a callback threw an exception", Fault::external, codes);
  }
}

// Runs the body of a C function and returns the body's result, or `fallback` if the body throws.
template <class T, class Body>
T guarded_value(const char* function, T fallback, const Body& body) noexcept {
  T result = fallback;
  guarded(function, kMatrixCodes, [&] { result = body(); });
  return result;
}

}  // namespace sungpu
