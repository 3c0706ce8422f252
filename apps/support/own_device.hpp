// Chooses which of a machine's GPUs this process works on.
#pragma once

#include "support/memory_space.hpp"

#if SUPPORT_HAVE_DEVICE
#include "core/cuda/calls.hpp"
#endif

namespace support {

// This process uses the visible GPU with this index, modulo the number of GPUs. Set it before
// starting any thread.
inline int turn_at_devices = 0;

// Makes the GPU that `turn_at_devices` selects the calling thread's current one. Every new thread
// starts on GPU 0, so each thread must call this function before its first CUDA call.
inline void use_own_device([[maybe_unused]] MemorySpace space) {
#if SUPPORT_HAVE_DEVICE
  if (space == MemorySpace::host || turn_at_devices == 0) return;
  int count = 0;
  sungpu::cuda::check(cudaGetDeviceCount(&count), "count the GPUs");
  sungpu::cuda::check(cudaSetDevice(turn_at_devices % count), "choose a GPU");
#endif
}

}  // namespace support
