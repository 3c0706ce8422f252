#include "core/cuda/memory_pool.hpp"

#include <cstdint>

#include "core/cuda/calls.hpp"
#include "core/registry.hpp"

namespace sungpu::cuda {
namespace {

// At a synchronisation, the pool returns free memory to the driver until the pool holds only 1 /
// kPartsOfDevice of the device's memory. On an 80 GB device, that fraction is enough for the
// matrices and factors of 14 batches, each of 4,096 cells of the mechanism GRI-Mech 3.0. The driver
// takes back even this memory if another allocation of the process would otherwise fail.
constexpr std::size_t kPartsOfDevice = 32;

}  // namespace

const MemoryPool& MemoryPool::of(int device) { return lasting<MemoryPool>(device, device); }

MemoryPool::MemoryPool(int device) {
  int supported = 0;
  check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device),
        "query the device");
  if (supported == 0) return;

  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "query the device");
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  check(cudaMemPoolCreate(&pool_, &properties), "create a memory pool");
  std::uint64_t kept = total_bytes / kPartsOfDevice;
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept),
        "limit a memory pool");
}

void* MemoryPool::allocate(std::size_t bytes, cudaStream_t stream) const {
  const auto attempt = [&]() -> void* {
    void* data = nullptr;
    const cudaError_t status = pool_ != nullptr
                                   ? cudaMallocFromPoolAsync(&data, bytes, pool_, stream)
                                   : cudaMalloc(&data, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    check(status, "allocate memory");
    return data;
  };
  const auto give_back_all = [&] {
    check(cudaStreamSynchronize(stream), "finish the work on the stream");
    check(cudaMemPoolTrimTo(pool_, 0), "shrink a memory pool");
  };

  void* data = attempt();
  if (data != nullptr || pool_ == nullptr) return data;
  give_back_all();  // the pool's free memory may be too fragmented
  data = attempt();
  if (data == nullptr) give_back_all();  // a failed attempt may have grown the pool
  return data;
}

void MemoryPool::release(void* data, cudaStream_t stream) const noexcept {
  pool_ != nullptr ? cudaFreeAsync(data, stream) : cudaFree(data);
}

}  // namespace sungpu::cuda
