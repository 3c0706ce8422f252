#include "core/error.hpp"

#include <array>
#include <cstdio>

namespace sungpu {
namespace {

// The message has a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 512> message{};
thread_local std::uint64_t reports = 0;

}  // namespace

int report(const char* function, const char* cause, Fault fault, const Codes& codes) noexcept {
  std::snprintf(message.data(), message.size(), "%s: %s", function, cause);
  ++reports;
  switch (fault) {
    case Fault::null_argument: return codes.null_argument;
    case Fault::bad_argument: return codes.bad_argument;
    case Fault::no_memory: return codes.no_memory;
    case Fault::bad_block: return SUNLS_LUFACT_FAIL;
    case Fault::external: break;
  }
  return codes.external;
}

const char* last_error() noexcept { return message.data(); }

std::uint64_t errors_reported() noexcept { return reports; }

}  // namespace sungpu
