// Macros and small functions for headers that both the host compiler and nvcc read, in builds with
// and without CUDA.
#pragma once

#ifdef __CUDACC__
#define SUNGPU_HOST_DEVICE __host__ __device__
#else
#define SUNGPU_HOST_DEVICE
#endif

// Precedes a rare loop that nvcc would unroll at the cost of the whole kernel's registers.
#ifdef __CUDA_ARCH__
#define SUNGPU_NO_UNROLL _Pragma("unroll 1")
#else
#define SUNGPU_NO_UNROLL
#endif

namespace sungpu {

// The functions of namespace cuda are defined only if this is true, so call them under `if
// constexpr`.
inline constexpr bool kHaveCuda = SUNGPU_HAVE_CUDA;

// Selects cuda::name for an executor on a device, and cpu::name for one on the host.
#if SUNGPU_HAVE_CUDA
#define SUNGPU_FOR_BACKEND(executor, name) ((executor).on_device() ? cuda::name : cpu::name)
#else
#define SUNGPU_FOR_BACKEND(executor, name) (static_cast<void>(executor), cpu::name)
#endif

template <class T>
SUNGPU_HOST_DEVICE constexpr T ceil_div(T count, T size) {
  return (count + size - 1) / size;
}

// Binary search: returns the first index in begin..end at which the sorted array is at least
// `value`, or `end` if there is none.
SUNGPU_HOST_DEVICE inline int first_at_least(const int* rising, int begin, int end, int value) {
  while (begin < end) {
    const int middle = begin + (end - begin) / 2;
    if (rising[middle] < value) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

}  // namespace sungpu
