// The library's own pool of stream-ordered device memory. We do not use the device's default pool.
// It returns all free memory to the driver at each synchronisation, so that creating the next
// matrix takes milliseconds. We cannot turn that behaviour off, because the default pool's settings
// belong to the user.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace sungpu::cuda {

class MemoryPool {
 public:
  // Returns the device's pool, which lasts as long as the process. A pool belongs to no context,
  // and so survives cudaDeviceReset.
  static const MemoryPool& of(int device);

  // The pool's device must be the current CUDA device during allocate() and release(). allocate()
  // returns null if memory has run out.
  void* allocate(std::size_t bytes, cudaStream_t stream) const;
  void release(void* data, cudaStream_t stream) const noexcept;

  explicit MemoryPool(int device);

 private:
  // Null if the device does not support pools, in which case cudaMalloc is used.
  cudaMemPool_t pool_ = nullptr;
};

}  // namespace sungpu::cuda
