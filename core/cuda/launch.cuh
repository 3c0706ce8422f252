// Kernel launches, and the device idioms that several kernels share.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cassert>
#include <cstdint>

#include "core/cuda/calls.hpp"
#include "core/error.hpp"
#include "core/executor.hpp"

namespace sungpu::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kWholeWarp = ~0U;

// The shared memory that a thread block may use on every CUDA device without opting in to more.
inline constexpr std::size_t kSharedBytes = 48 << 10;

// Returns a value for the second argument of __launch_bounds__, the number of thread blocks that
// should share a multiprocessor. The value is `wanted`, unless the architecture being compiled
// cannot hold that many thread blocks of `threads` threads. Callers choose `wanted` for
// multiprocessors that hold 2,048 threads.
constexpr int at_most_resident(int threads, int wanted) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 800 || \
    (__CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1010)
  constexpr int kThreads = 2048, kThreadBlocks = 32;
#elif __CUDA_ARCH__ < 800
  constexpr int kThreads = 1024, kThreadBlocks = 16;
#else
  constexpr int kThreads = 1536, kThreadBlocks = __CUDA_ARCH__ < 890 ? 16 : 24;
#endif
  return std::min({wanted, kThreads / threads, kThreadBlocks});
}

// A number that identifies the current CUDA context. It is never reused within a process, even
// after cudaDeviceReset. A cache that uses this number as its key therefore never returns a
// resource of a context that CUDA has destroyed.
std::uint64_t current_context_id();

// For its lifetime, this object lets the calling thread allocate memory and wait for streams while
// another thread captures a CUDA graph. If that capture is in global mode, CUDA forbids such calls
// in every thread that is not in relaxed mode. Switching to relaxed mode is safe, because our
// streams do not depend on the other thread's graph.
class BesideCaptures {
 public:
  BesideCaptures() noexcept { cudaThreadExchangeStreamCaptureMode(&other_mode_); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures() { cudaThreadExchangeStreamCaptureMode(&other_mode_); }

 private:
  cudaStreamCaptureMode other_mode_ = cudaStreamCaptureModeRelaxed;
};

inline cudaStream_t stream_of(const Executor& executor) {
  return static_cast<cudaStream_t>(executor.stream());
}

inline int device_attribute(const Executor& executor, cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, executor.device()), "query the device");
  return value;
}

// Makes a device current for a scope. A failure to do so is left for the next CUDA call to report.
class DeviceScope {
 public:
  explicit DeviceScope(int device) noexcept : device_(device), outer_(device) {
    cudaGetDevice(&outer_);
    if (outer_ != device_) cudaSetDevice(device_);
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (outer_ != device_) cudaSetDevice(outer_);
  }

 private:
  int device_, outer_;
};

// Raises a kernel's limit on dynamic shared memory to the device's maximum, and returns that limit
// in bytes.
template <class Kernel>
std::size_t grant_shared_memory(const Executor& executor, Kernel kernel) {
  const DeviceScope scope(executor.device());
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "query a kernel");
  const int bytes = device_attribute(executor, cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                    static_cast<int>(attributes.sharedSizeBytes);
  if (attributes.maxDynamicSharedSizeBytes < bytes) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
          "grant shared memory");
  }
  return bytes;
}

struct Grid {
  std::int64_t thread_blocks;
  int threads;
  std::size_t shared_bytes = 0;
  int rows = 1;  // of a thread block, each of which has `threads` threads

  // Whether the kernel may start before the previous one on its stream has finished. It must then
  // call await_previous_kernel() before it uses that one's results, and in at least one thread.
  bool starts_early = false;
};

// Returns whether the library's kernels may start early on the current device. Code that was
// compiled for an older architecture also runs on Hopper, but lacks the wait.
bool can_start_early();

// Says whether a kernel that follows the caller's own may start early, which hides its launch. It
// never does so in a graph.
class EarlyStart {
 public:
  explicit EarlyStart(const Executor& executor) {
    const DeviceScope scope(executor.device());
    is_possible_ = can_start_early();
  }

  Grid if_allowed(Grid grid, const Executor& executor) const {
    grid.starts_early = is_possible_ && !executor.capturing();
    return grid;
  }

 private:
  bool is_possible_;
};

__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

// The next kernel starts early once every thread block has called this or has finished.
__device__ inline void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Starts a kernel that does nothing early. It admits the next one only after the wait, since that
// one may rely on all but its own predecessor having finished.
__device__ inline void take_over_from_previous_kernel() {
  await_previous_kernel();
  admit_next_kernel();
}

template <class... Parameters, class... Arguments>
void launch(const Executor& executor, Grid grid, void (*kernel)(Parameters...),
            const Arguments&... arguments) {
  if (grid.thread_blocks == 0) return;
  assert(grid.thread_blocks > 0 && grid.threads > 0 && grid.threads <= 1024);
  require(grid.thread_blocks <= INT32_MAX, "the batch is too large for one CUDA launch");
  const DeviceScope scope(executor.device());
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(grid.thread_blocks));
  config.blockDim = dim3(grid.threads, grid.rows);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream_of(executor);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &early;
  config.numAttrs = grid.starts_early ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

// Sums `value` over each aligned group of `lanes` lanes, a power of two, and returns the sum to
// every lane of the group. All lanes that `mask` names must make the call.
template <class T>
__device__ T sum_over_lanes(T value, int lanes, unsigned mask = kWholeWarp) {
  for (int step = lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(mask, value, step);
  return value;
}

}  // namespace sungpu::cuda
