// *Staging* copies a contiguous run of doubles between global and shared memory without passing it
// through registers. All threads of a thread block must call each function, unless the function's
// comment says otherwise.
//
// On Hopper and later GPUs, the bulk copy engine does the copying, which leaves the L1 cache free
// for the kernels' tables. On an H100 with 54 unknowns, this cuts the time of Solve from 8.1 to 7.5
// ns a block, and the time of Setup from 21 to 18 ns.
#pragma once

#include <cuda_pipeline.h>

#include <cstdint>

// From CUDA 12.8 on, the destination of a bulk copy can be named as the thread block's own shared
// memory. Earlier releases can only name the shared memory of the thread block's cluster. sm_120
// has no hardware for that form, but this does not matter, because those releases cannot compile
// for sm_120.
#if CUDART_VERSION >= 12080
#define SUNGPU_BULK_DESTINATION "shared::cta"
#else
#define SUNGPU_BULK_DESTINATION "shared::cluster"
#endif

namespace sungpu::cuda {

// The shared memory that a thread block needs beyond what it stages: the kernel's static variables,
// and the part that CUDA reserves.
inline constexpr int kOverheadBytes = 2048;

// The number of doubles of shared memory that staging `count` doubles takes. It includes one spare
// double, because address_in() may shift the copy by one to align it. It is rounded up to an even
// number, so that the shared memory after the copy stays 16-byte aligned.
__host__ __device__ constexpr int staging_size(int count) { return (count + 2) / 2 * 2; }

// Splits a run of doubles into a body of 16-byte aligned pairs, and at most one single double
// before the body and one after it.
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

// The address in `workspace` at which the copy of a run starts. It is `workspace` or `workspace` +
// 1, whichever has the same 16-byte alignment as the run in global memory.
__device__ inline double* address_in(double* workspace, const double* in_memory) {
  return workspace + AlignedRun(in_memory, 0).leading;
}

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Starts to load an array into the L2 cache. On GPUs older than Hopper it does nothing. Only one
// thread should call it.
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

#if __CUDA_ARCH__ >= 900
// These three work on a barrier in shared memory, which serves one copy. Any thread may wait for it
// once it has been initialised, and one thread calls the other two.
__device__ inline void initialise_barrier(unsigned barrier) {
  asm volatile(
      "mbarrier.init.shared::cta.b64 [%0], 1;\n"
      "fence.proxy.async.shared::cta;" ::"r"(barrier)
      : "memory");
}

// `bytes` may be 0, and both arrays must be aligned to 16 bytes.
__device__ inline void start_bulk_load(double* on_chip, const double* source, unsigned bytes,
                                       unsigned barrier) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
  if (bytes == 0) return;
  asm volatile(
      "cp.async.bulk." SUNGPU_BULK_DESTINATION
      ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(shared_address(on_chip)),
      "l"(source), "r"(bytes), "r"(barrier)
      : "memory");
}

__device__ inline void await_barrier(unsigned barrier) {
  for (int complete = 0; complete == 0;) {
    asm volatile(
        "{ .reg .pred done;\n"
        "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], 0;\n"
        "selp.b32 %0, 1, 0, done; }"
        : "=r"(complete)
        : "r"(barrier)
        : "memory");
  }
}
#endif

// An asynchronous copy into shared memory. A kernel may construct only one Stage, because all of
// them would share the same barrier in shared memory.
class Stage {
 public:
  __device__ Stage(double* workspace, const double* source, int count)
      : copy_(address_in(workspace, source)) {
    const AlignedRun run(source, count);
    if (threadIdx.x == 0) {
      run.for_each_single(
          [&](int k) { __pipeline_memcpy_async(copy_ + k, source + k, sizeof(double)); });
    }
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x != 0) return;
    initialise_barrier(barrier());
    start_bulk_load(copy_ + run.leading, source + run.leading, run.body * sizeof(double),
                    barrier());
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
    await_barrier(barrier());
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

// Synchronises the thread block, and then copies `count` doubles to `destination` from the shared
// memory at address_in(workspace, destination).
__device__ inline void unstage(double* destination, double* workspace, int count) {
  const double* copy = address_in(workspace, destination);
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x != 0) return;
  const AlignedRun run(destination, count);
  run.for_each_single([&](int k) { destination[k] = copy[k]; });
  if (run.body == 0) return;
  // A thread block gives up its shared memory when it ends. The last instruction below therefore
  // waits until the copy engine has read that memory.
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
