// Objects of which there is one for each device, or for each context.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace sungpu {

// The T of this key, made from the arguments by the first call. It is never destroyed: at exit CUDA
// may be gone, while other threads and the user's own destructors may still come here.
template <class T, class... Arguments>
T& lasting(std::uint64_t key, const Arguments&... arguments) {
  struct Registry {
    std::mutex mutex;
    std::map<std::uint64_t, T> objects;
  };
  static auto* const registry = new Registry;
  const std::lock_guard lock(registry->mutex);
  return registry->objects.try_emplace(key, arguments...).first->second;
}

}  // namespace sungpu
