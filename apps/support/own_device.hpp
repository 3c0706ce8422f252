// Which of a machine's GPUs this process works on.
#pragma once

#include "support/place.hpp"

#if SUPPORT_HAVE_DEVICE
#include "support/device.hpp"
#endif

namespace support {

// The processes of a machine take its visible GPUs in turn. Set this before starting any thread.
inline int turn_at_devices = 0;

// Every new thread starts on the first GPU, so each must call this before its first CUDA call.
inline void use_own_device([[maybe_unused]] Place place) {
#if SUPPORT_HAVE_DEVICE
  if (place == Place::host || turn_at_devices == 0) return;
  int count = 0;
  check_cuda(cudaGetDeviceCount(&count), "count the GPUs");
  check_cuda(cudaSetDevice(turn_at_devices % count), "choose a GPU");
#endif
}

}  // namespace support
