// Serial numbers for immutable objects. Caches use them as keys for data derived from the objects.
#pragma once

#include <cstdint>

namespace sungpu {

// Unlike an address, a serial is never given to a second object. `none` marks an object that is not
// expected to be used again, so that nothing is cached for it.
enum class Serial : std::uint64_t { none };

Serial next_serial() noexcept;

}  // namespace sungpu
