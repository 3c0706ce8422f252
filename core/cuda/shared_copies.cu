#include "core/cuda/shared_copies.cuh"

#include <algorithm>
#include <memory>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {
namespace {

constexpr std::size_t kMostBytes = std::size_t{32} << 20;
constexpr std::size_t kLargestCopy = kMostBytes / 8;
constexpr std::size_t kLeastAllocation = 512;  // what cudaMalloc takes at least

// This uses cudaMalloc, because a small table that is never freed would keep the pool from
// releasing the far larger chunk around it.
void* copy_to_device(const void* host, std::size_t bytes, Executor& executor) {
  const DeviceScope scope(executor.device());
  void* data = nullptr;
  if (cudaMalloc(&data, bytes) != cudaSuccess) {
    cudaGetLastError();
    return nullptr;
  }
  std::unique_ptr<void, decltype(&cudaFree)> owner(data, cudaFree);
  executor.copy(data, host, bytes);
  executor.wait();
  return owner.release();
}

}  // namespace

void* SharedCopies::find_or_make(Serial name, const void* host, std::size_t bytes,
                                 Executor& executor) {
  std::unique_lock lock(mutex_);
  if (const auto known = copies_.find(name); known != copies_.end()) return known->second;
  const std::size_t allocated = std::max(bytes, kLeastAllocation);
  if (allocated > kLargestCopy || bytes_ + allocated > kMostBytes) return nullptr;
  void*& copy = copies_[name];
  bytes_ += allocated;

  // The copy waits for this thread's stream, and other threads must not be held up by that, so the
  // lock is released. A thread that asks meanwhile gets null, and makes a private copy.
  lock.unlock();
  void* made = copy_to_device(host, bytes, executor);
  lock.lock();
  return copy = made;
}

}  // namespace sungpu::cuda
