// Chooses which of a machine's GPUs this process works on.
#pragma once

#include "support/handles.hpp"
#include "support/memory_space.hpp"

namespace support {

// This process uses the visible GPU with this index, modulo the number of GPUs. Set it before
// starting any thread.
inline int turn_at_devices = 0;

// Makes the GPU that `turn_at_devices` selects the calling thread's current one. Every new thread
// starts on GPU 0, so each thread must call this function before its first CUDA call.
inline void use_own_device(MemorySpace space) {
  if (space == MemorySpace::host || turn_at_devices == 0) return;
  check(SUNGpuSparse_ChooseDevice(turn_at_devices));
}

}  // namespace support
