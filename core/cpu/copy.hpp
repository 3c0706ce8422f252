// Copies host memory on several threads, since one core moves only a fraction of what memory can.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "core/cpu/parallel.hpp"

namespace sungpu::cpu {

// More threads than these gain nothing on a socket's memory.
inline int threads_for_copy(std::size_t bytes) {
  constexpr int kMostThreads = 8;
  return std::min(threads_for(static_cast<std::int64_t>(bytes / sizeof(double)), 1), kMostThreads);
}

inline void parallel_copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  for_each_run(static_cast<std::int64_t>(bytes), threads_for_copy(bytes),
               [&](int, std::int64_t first, std::int64_t end) {
                 std::memcpy(static_cast<std::byte*>(to) + first,
                             static_cast<const std::byte*>(from) + first, end - first);
               });
}

}  // namespace sungpu::cpu
