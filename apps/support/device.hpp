// Owning handles for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace support {

inline void check_cuda(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA could not ") + action + ": " +
                             cudaGetErrorString(status));
  }
}

struct CudaRelease {
  void operator()(void* memory) const { cudaFree(memory); }
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
};

template <class T>
using DeviceArray = std::unique_ptr<T, CudaRelease>;
using Event = std::unique_ptr<CUevent_st, CudaRelease>;

template <class T>
DeviceArray<T> make_device_array(std::size_t count) {
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, std::max<std::size_t>(count, 1) * sizeof(T)), "allocate memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

template <class T>
DeviceArray<T> to_device(const std::vector<T>& values) {
  DeviceArray<T> array = make_device_array<T>(values.size());
  check_cuda(cudaMemcpy(array.get(), values.data(), values.size() * sizeof(T), cudaMemcpyDefault),
             "copy to the GPU");
  return array;
}

// Whether the device has a pool of memory. If so, it is told to keep what is freed for the next
// use.
inline bool have_memory_pool() {
  static const bool have = [] {
    int device = 0;
    cudaMemPool_t pool = nullptr;
    std::uint64_t keep = UINT64_MAX;
    const bool found =
        cudaGetDevice(&device) == cudaSuccess &&
        cudaDeviceGetDefaultMemPool(&pool, device) == cudaSuccess &&
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep) == cudaSuccess;
    if (!found) cudaGetLastError();
    return found;
  }();
  return have;
}

// Memory for the work on one stream, which comes and goes without stalling others. Null if there is
// none.
inline void* try_allocate_on(cudaStream_t stream, std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status =
      have_memory_pool() ? cudaMallocAsync(&memory, bytes, stream) : cudaMalloc(&memory, bytes);
  return status == cudaSuccess ? memory : nullptr;
}

struct StreamRelease {
  void operator()(void* memory) const {
    have_memory_pool() ? cudaFreeAsync(memory, stream) : cudaFree(memory);
  }

  cudaStream_t stream;
};

template <class T>
using StreamArray = std::unique_ptr<T, StreamRelease>;

template <class T>
StreamArray<T> make_stream_array(std::size_t count, cudaStream_t stream) {
  void* memory = try_allocate_on(stream, std::max<std::size_t>(count, 1) * sizeof(T));
  if (memory == nullptr) check_cuda(cudaGetLastError(), "allocate memory");
  return {static_cast<T*>(memory), StreamRelease{stream}};
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event), "create an event");
  return Event(event);
}

}  // namespace support
