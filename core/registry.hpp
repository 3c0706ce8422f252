// A registry for objects that exist once for each device, or once for each CUDA context.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace sungpu {

// Returns the object of type T for this key. The first call with a key constructs the object from
// `arguments`. The object is never destroyed, because at exit CUDA may already have shut down, and
// because other threads or the user's own destructors may still call the library.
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
