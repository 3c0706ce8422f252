// Runs a small task for each of many indices, on the host or on the GPU.
#pragma once

#include <cstdint>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/parallel.hpp"
#include "core/memory_space.hpp"
#include "core/portability.hpp"

namespace sungpu {
namespace cuda {

// A CUDA file must instantiate this for each Task; see core/tasks/for_each.cuh.
template <class Task>
void for_each_index(void* stream, std::int64_t count, const Task& task);

}  // namespace cuda

// Calls task(k) for every k < count, in parallel and without floating-point traps. Each call
// touches about `cost` values. On the current GPU the calls are only queued on `stream`.
template <class Task>
void for_each_index(MemorySpace space, [[maybe_unused]] void* stream, std::int64_t count,
                    std::int64_t cost, const Task& task) {
  if constexpr (kHaveCuda) {
    if (space == MemorySpace::device) return cuda::for_each_index(stream, count, task);
  }
  cpu::for_each_run(count, cpu::threads_for(count, cost),
                    [&](int, std::int64_t k, std::int64_t end) {
                      const cpu::NoTraps no_traps;
                      for (; k < end; ++k) task(k);
                    });
}

}  // namespace sungpu
