// What lets one header serve the host compiler and nvcc, with or without the CUDA back end.
#pragma once

#ifdef __CUDACC__
#define SUNGPU_HOST_DEVICE __host__ __device__
#else
#define SUNGPU_HOST_DEVICE
#endif

namespace sungpu {

// Functions of namespace cuda are defined only where this holds: call them under `if constexpr`.
inline constexpr bool kHaveCuda = SUNGPU_HAVE_CUDA;

// The back end's function of this name: cuda::name for an executor on a device, else cpu::name.
#if SUNGPU_HAVE_CUDA
#define SUNGPU_FOR_BACKEND(executor, name) ((executor).on_device() ? cuda::name : cpu::name)
#else
#define SUNGPU_FOR_BACKEND(executor, name) (static_cast<void>(executor), cpu::name)
#endif

template <class T>
SUNGPU_HOST_DEVICE constexpr T ceil_div(T count, T size) {
  return (count + size - 1) / size;
}

// The first place in a rising array whose value is at least `value`, or else `end`.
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
