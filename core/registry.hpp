// A registry for objects that exist once for each device, or once for each CUDA context.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace sungpu {

// Returns the T for this key, which the first call constructs from the arguments. It is never
// destroyed: at exit CUDA may already have shut down, and other threads or the user's own
// destructors may still call the library.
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
