// Functions that keep the inner loops of the batched kernels free of branches and of waits for
// memory. These kernels run too few warps at once to hide the cost of a branch or a wait.
#pragma once

#include <utility>

#include "core/cuda/staging.cuh"

namespace sungpu::cuda {

// Calls use(load(k)) for k = first, first + stride, ... below `end`, in order. The next Ring - 1
// loads are already under way during each call of use().
template <int Ring, class Load, class Use>
__device__ void loading_ahead(int first, int end, int stride, const Load& load, const Use& use) {
  decltype(load(0)) ring[Ring];
#pragma unroll
  for (int j = 0; j < Ring - 1; ++j) {
    if (first + j * stride < end) ring[j] = load(first + j * stride);
  }
#pragma unroll 1
  for (int k = first; k < end;) {
#pragma unroll
    for (int j = 0; j < Ring; ++j, k += stride) {
      if (k >= end) break;
      if (k + (Ring - 1) * stride < end)
        ring[(j + Ring - 1) % Ring] = load(k + (Ring - 1) * stride);
      use(ring[j]);
    }
  }
}

// Does the same with `Size` loads at once, which are under way while the previous batch is used. A
// longer ring would not hide more latency, since the compiler gives all of a warp's loads one
// counter, and waiting for one means waiting for all. The first batch is loaded on construction, so
// a kernel can start it early.
template <int Size, class Load>
class Batches {
 public:
  __device__ Batches(int first, int end, int stride, const Load& load)
      : first_(first), end_(end), stride_(stride), load_(load) {
    if (first < end) load_from(first);
  }

  template <class Use>
  __device__ void for_each(const Use& use) {
#pragma unroll 1
    for (int k = first_; k < end_; k += Size * stride_) {
      const Batch now = next_;
      if (k + Size * stride_ < end_) load_from(k + Size * stride_);
#pragma unroll
      for (int j = 0; j < Size; ++j) {
        if (j > 0 && k + j * stride_ >= end_) break;
        use(now.items[j]);
      }
    }
  }

 private:
  struct Batch {
    decltype(std::declval<Load>()(0)) items[Size];
  };

  __device__ void load_from(int k) {
#pragma unroll
    for (int j = 0; j < Size; ++j) next_.items[j] = load_(min(k + j * stride_, end_ - 1));
  }

  int first_, end_, stride_;
  Load load_;
  Batch next_;
};

template <int Size, class Load>
__device__ Batches<Size, Load> in_batches(int first, int end, int stride, const Load& load) {
  return {first, end, stride, load};
}

// Returns an element of the array at the shared address `first`. Its index is the lower or the
// upper half of `indices`, which a dot product extracts and scales in one instruction.
__device__ inline double& located(unsigned first, unsigned indices, bool upper) {
  const unsigned address = __dp2a_lo(indices, unsigned{sizeof(double)} << (upper ? 8 : 0), first);
  return *static_cast<double*>(__cvta_shared_to_generic(address));
}

// The next two functions access shared memory with predicated instructions. The compiler would turn
// an ordinary `if` into a branch, and move the surrounding arithmetic into that branch.
__device__ inline double load_shared_if(bool wanted, const double* address) {
  double value = 0;
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.shared.f64 %0, [%1]; }"
               : "+d"(value)
               : "r"(shared_address(address)), "r"(int{wanted})
               : "memory");
  return value;
}

__device__ inline void store_shared_if(bool wanted, double* address, double value) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.shared.f64 [%1], %0; }" ::"d"(value),
               "r"(shared_address(address)), "r"(int{wanted})
               : "memory");
}

}  // namespace sungpu::cuda
