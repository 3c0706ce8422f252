// Copies the first values of a slot's vectors to shared memory and back, for one row of a thread
// block. On Hopper and later GPUs the bulk copy engine does it, since plain copies took a quarter
// of the control kernel's time. Both places must be aligned to 16 bytes.
#pragma once

#include "core/cuda/staging.cuh"
#include "core/cuda/team.cuh"

namespace sungpu::integrator::cuda {

class SlotCopy {
 public:
  static constexpr int kMostRows = 16;

  // The whole warp must construct its copies together, because the hardware initialises the
  // barriers of all its rows from one lane.
  __device__ SlotCopy(double* on_chip, double* in_memory)
      : on_chip_(on_chip), in_memory_(in_memory) {
#if __CUDA_ARCH__ >= 900
    if (Row::leads()) sungpu::cuda::initialise_barrier(barrier());
    __syncwarp();
#endif
  }

  // It may load one value more than `count`.
  __device__ void start_load(int count) const {
    const int pairs = ceil_div(count, 2);
#if __CUDA_ARCH__ >= 900
    if (Row::leads()) sungpu::cuda::start_bulk_load(on_chip_, in_memory_, pairs * 16, barrier());
#else
    Row::for_each(0, pairs, [&](int k) {
      __pipeline_memcpy_async(on_chip_ + 2 * k, in_memory_ + 2 * k, sizeof(double2));
    });
#endif
  }

  // Also waits for the row's other asynchronous copies, and synchronises it.
  __device__ void await_load() const {
    __pipeline_commit();
    __pipeline_wait_prior(0);
    Row::sync();
#if __CUDA_ARCH__ >= 900
    sungpu::cuda::await_barrier(barrier());
#endif
  }

  // It may also store the value before `first`. The copy must not change until await_store() has
  // returned.
  __device__ void start_store(int first, int count) const {
    const int end = first + count;
#if __CUDA_ARCH__ >= 900
    const int even = first / 2 * 2;
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    Row::sync();
    if (!Row::leads()) return;
    if (end - even > 1)
      asm volatile(
          "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
          "cp.async.bulk.commit_group;" ::"l"(in_memory_ + even),
          "r"(sungpu::cuda::shared_address(on_chip_ + even)), "r"((end - even) / 2 * 16)
          : "memory");
    if (end % 2 != 0) in_memory_[end - 1] = on_chip_[end - 1];
#else
    Row::sync();
    Row::for_each(first, end, [&](int k) { in_memory_[k] = on_chip_[k]; });
#endif
  }

  __device__ static void await_store() {
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
  }

 private:
  using Row = sungpu::cuda::Row;

#if __CUDA_ARCH__ >= 900
  __device__ static unsigned barrier() {
    __shared__ std::uint64_t words[kMostRows];
    return sungpu::cuda::shared_address(words + threadIdx.y);
  }
#endif

  double *on_chip_, *in_memory_;
};

}  // namespace sungpu::integrator::cuda
