#include "core/cuda/shared_copies.cuh"

#include <algorithm>
#include <memory>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {
namespace {

constexpr std::size_t kMostBytes = std::size_t{32} << 20;
constexpr std::size_t kLargestCopy = kMostBytes / 8;
constexpr std::size_t kLeastAllocation = 512;  // what cudaMalloc takes at least

// This uses cudaMalloc rather than the library's memory pool. The copy is never freed, so in the
// pool it would prevent the release of the far larger chunk that contains it.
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

  // copy_to_device() waits for this thread's stream. The lock is released meanwhile, so that other
  // threads are not held up. A thread that asks for the same table during the copy gets null, and
  // makes a private copy.
  lock.unlock();
  void* made = copy_to_device(host, bytes, executor);
  lock.lock();
  return copy = made;
}

}  // namespace sungpu::cuda
