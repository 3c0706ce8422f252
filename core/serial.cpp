#include "core/serial.hpp"

#include <atomic>

namespace sungpu {

Serial next_serial() noexcept {
  static std::atomic<std::uint64_t> last{0};
  return Serial{++last};
}

}  // namespace sungpu
