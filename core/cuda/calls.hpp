// Checked calls of the CUDA runtime, and owners for its handles. This header does not need nvcc.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "core/error.hpp"
#include "core/process.hpp"

namespace sungpu::cuda {

// Throws if a CUDA call has failed. It looks only at the call's own result, so an error that the
// user left pending is not mistaken for ours. It also clears our error from CUDA's state, so that
// the user does not mistake it for theirs.
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const bool lost_in_fork = is_forked() && status == cudaErrorInitializationError;
  fail(Fault::external, "CUDA could not ", action, ": ", cudaGetErrorString(status),
       lost_in_fork ? "; a child of fork() cannot use CUDA once its parent has, so start it with "
                      "spawn or exec, or use SUNMEMTYPE_HOST"
                    : "");
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "name the current GPU");
  return device;
}

// Looks up a function of the CUDA driver through the runtime. Linking the driver instead would keep
// the library from loading on machines that have no driver.
inline void* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault),
        "reach the driver");
#else
  check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault), "reach the driver");
#endif
  if (function == nullptr) fail(Fault::external, "the CUDA driver has no ", name);
  return function;
}

struct Release {
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
};

using Event = std::unique_ptr<CUevent_st, Release>;

// Creates an event. If the thread has no current CUDA context yet, this also gives it one.
inline Event make_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "create an event");
  return Event(event);
}

}  // namespace sungpu::cuda
