// The library's own stream-ordered memory. A device's default pool gives all that is free back to
// the driver at each synchronisation, which costs a matrix that is made again milliseconds; and
// that pool's settings are the user's.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace sungpu::cuda {

class MemoryPool {
 public:
  // It lasts as long as the process: a pool belongs to no context, and so outlives cudaDeviceReset.
  static const MemoryPool& of(int device);

  // The device must be current for both. Null means that memory has run out.
  void* allocate(std::size_t bytes, cudaStream_t stream) const;
  void release(void* data, cudaStream_t stream) const noexcept;

  explicit MemoryPool(int device);

 private:
  cudaMemPool_t pool_ = nullptr;  // null on a device that has none, where cudaMalloc serves
};

}  // namespace sungpu::cuda
