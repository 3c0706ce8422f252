// Moves a contiguous run of doubles between memory and a thread block's shared memory, past the
// registers. The whole thread block makes each call.
//
// From Hopper on, the bulk copy engine does it, which leaves the L1 cache to the kernels' tables.
// On an H100 with 54 unknowns, Solve goes from 8.1 to 7.5 ns a block, and Setup from 21 to 18.
#pragma once

#include <cuda_pipeline.h>

#include <cstdint>

// A bulk copy into the thread block's own shared memory has this name from CUDA 12.8 on, which is
// the first to know sm_120. That architecture has no hardware for the older form, which names a
// cluster.
#if CUDART_VERSION >= 12080
#define SUNGPU_BULK_DESTINATION "shared::cta"
#else
#define SUNGPU_BULK_DESTINATION "shared::cluster"
#endif

namespace sungpu::cuda {

// Of shared memory, beside what a kernel stages: its static variables, and the system's own.
inline constexpr int kOverheadBytes = 2048;

// The doubles of shared memory that staging `count` takes; even, to keep what follows aligned.
__host__ __device__ constexpr int staging_size(int count) { return (count + 2) / 2 * 2; }

// A run of doubles as 16-byte aligned pairs, with a single one before and after where need be.
struct AlignedRun {
  __device__ AlignedRun(const double* in_memory, int count)
      : leading(static_cast<int>(reinterpret_cast<std::uintptr_t>(in_memory) / sizeof(double) % 2)),
        body(max(count - leading, 0) / 2 * 2),
        count(count) {}

  template <class Copy>
  __device__ void for_each_single(const Copy& copy) const {
    if (leading == 1 && count > 0) copy(0);
    if (leading + body < count) copy(count - 1);
  }

  int leading, body, count;
};

// Where in `room` the copy of a run belongs: at its start or one further, so that both align alike.
__device__ inline double* place_in(double* workspace, const double* in_memory) {
  return workspace + AlignedRun(in_memory, 0).leading;
}

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Starts a run on its way into the L2 cache, where the device can. One thread makes the call.
template <class T>
__device__ void prefetch([[maybe_unused]] const T* first, [[maybe_unused]] int count) {
#if __CUDA_ARCH__ >= 900
  const auto begin = (reinterpret_cast<std::uintptr_t>(first) + 15) / 16 * 16;
  const auto end = reinterpret_cast<std::uintptr_t>(first + count) / 16 * 16;
  if (end <= begin) return;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin),
               "r"(static_cast<unsigned>(end - begin)));
#endif
}

// One copy into shared memory; a kernel may make only one.
class Stage {
 public:
  __device__ Stage(double* workspace, const double* source, int count)
      : copy_(place_in(workspace, source)) {
    const AlignedRun run(source, count);
    if (threadIdx.x == 0) {
      run.for_each_single(
          [&](int k) { __pipeline_memcpy_async(copy_ + k, source + k, sizeof(double)); });
    }
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x != 0) return;
    const unsigned bytes = run.body * sizeof(double);
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1;\n"
        "fence.proxy.async.shared::cta;\n"
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier()),
        "r"(bytes)
        : "memory");
    if (bytes == 0) return;
    asm volatile("cp.async.bulk." SUNGPU_BULK_DESTINATION
                 ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
                     shared_address(copy_ + run.leading)),
                 "l"(source + run.leading), "r"(bytes), "r"(barrier())
                 : "memory");
#else
    for (int k = run.leading + 2 * threadIdx.x; k < run.leading + run.body; k += 2 * blockDim.x) {
      __pipeline_memcpy_async(copy_ + k, source + k, 2 * sizeof(double));
    }
#endif
  }

  // Synchronises the thread block, and returns the complete copy.
  __device__ double* await() const {
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
#if __CUDA_ARCH__ >= 900
    for (int complete = 0; complete == 0;) {
      asm volatile(
          "{ .reg .pred done;\n"
          "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], 0;\n"
          "selp.b32 %0, 1, 0, done; }"
          : "=r"(complete)
          : "r"(barrier())
          : "memory");
    }
#endif
    return copy_;
  }

 private:
  __device__ static unsigned barrier() {
    __shared__ std::uint64_t word;
    return shared_address(&word);
  }

  double* copy_;
};

// Synchronises the thread block, then writes out what it left at place_in(room, destination).
__device__ inline void unstage(double* destination, double* workspace, int count) {
  const double* copy = place_in(workspace, destination);
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x != 0) return;
  const AlignedRun run(destination, count);
  run.for_each_single([&](int k) { destination[k] = copy[k]; });
  if (run.body == 0) return;
  // The room must stay this thread block's until the engine has read it.
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
      "cp.async.bulk.commit_group;\n"
      "cp.async.bulk.wait_group.read 0;" ::"l"(destination + run.leading),
      "r"(shared_address(copy + run.leading)), "r"(static_cast<unsigned>(run.body * sizeof(double)))
      : "memory");
#else
  __syncthreads();
  for (int k = threadIdx.x; k < count; k += blockDim.x) destination[k] = copy[k];
#endif
}

}  // namespace sungpu::cuda
