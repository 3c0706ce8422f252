// Chooses and describes a GPU, and takes the fingerprint of an array on it.
#include <algorithm>

#include "core/cuda/launch.cuh"
#include "core/portability.hpp"
#include "native/gpu.hpp"

namespace sungpu::python::gpu {
namespace {

using Word = unsigned long long;

constexpr int kThreads = 256, kValuesOfThread = 16;

// SplitMix64's mixing (Steele, Lea and Flood, 2014) is a bijection. A change to one value therefore
// always changes the sum, and other changes leave it alone with a chance of about 2^-64.
__device__ Word mix(Word bits, std::int64_t index) {
  Word word = bits + index * 0x9e3779b97f4a7c15ULL;
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9ULL;
  word = (word ^ (word >> 27)) * 0x94d049bb133111ebULL;
  return word ^ (word >> 31);
}

// Thread block: a range of the values. The first blocks take the last ranges, which a Setup has
// just read, and may have left in the cache.
__global__ void __launch_bounds__(kThreads)
    hash_values(const Word* values, std::int64_t count, Word* hash) {
  __shared__ Word of_warp[kThreads / cuda::kWarp];
  const std::int64_t first =
      std::int64_t{gridDim.x - 1 - blockIdx.x} * kThreads * kValuesOfThread + threadIdx.x;
  Word bits[kValuesOfThread], sum = 0;
#pragma unroll
  for (int k = 0; k < kValuesOfThread; ++k) {
    bits[k] = first + k * kThreads < count ? __ldcs(values + first + k * kThreads) : 0;
  }
#pragma unroll
  for (int k = 0; k < kValuesOfThread; ++k) sum += mix(bits[k], first + k * kThreads);
  sum = cuda::sum_over_lanes(sum, cuda::kWarp);
  if (threadIdx.x % cuda::kWarp == 0) of_warp[threadIdx.x / cuda::kWarp] = sum;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int warp = 1; warp < kThreads / cuda::kWarp; ++warp) sum += of_warp[warp];
  atomicAdd(hash, sum);
}

}  // namespace

int current_device() { return cuda::current_device(); }

std::shared_ptr<Executor> make_executor(int device) {
  const cuda::DeviceScope scope(device);
  require(cuda::current_device() == device, "there is no GPU ", device);
  return cuda::make_executor(nullptr, nullptr);
}

int architecture(int device) {
  const auto executor = make_executor(device);
  return 10 * cuda::device_attribute(*executor, cudaDevAttrComputeCapabilityMajor) +
         cuda::device_attribute(*executor, cudaDevAttrComputeCapabilityMinor);
}

void fingerprint(Executor& executor, const double* values, std::int64_t count, Word* hash) {
  executor.zero(hash, sizeof *hash);
  cuda::launch(executor, {ceil_div<std::int64_t>(count, kThreads * kValuesOfThread), kThreads},
               hash_values, reinterpret_cast<const Word*>(values), count, hash);
}

}  // namespace sungpu::python::gpu
