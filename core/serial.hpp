// Names for immutable objects, under which what is derived from them can be found again.
#pragma once

#include <cstdint>

namespace sungpu {

// Unlike an address, a serial is never given to a second object. `none` marks an object that will
// not be met again, so that nothing is kept for it.
enum class Serial : std::uint64_t { none };

Serial next_serial() noexcept;

}  // namespace sungpu
