// Owning handles for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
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

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event), "create an event");
  return Event(event);
}

}  // namespace support
