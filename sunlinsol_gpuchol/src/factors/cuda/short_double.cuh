// Compact numbers, which the checks keep in shared memory or pass between lanes.
#pragma once

#include <cuda_runtime.h>

namespace sungpu::cuda {

// Stores only the upper 32 bits of a double, which keep the double's whole range and 20 bits of its
// precision. That halves the memory and the bandwidth needed. Dropping the lower bits reduces a
// number's magnitude by at most a millionth of it.
class ShortDouble {
 public:
  ShortDouble() = default;
  __device__ explicit ShortDouble(double value) { upper_ = __double2hiint(value); }

  __device__ double value() const { return __hiloint2double(upper_, 0); }

  // Returns the value that another lane holds. The arguments are those of __shfl_sync.
  __device__ double value_in_lane(int lane, int lanes) const {
    return __hiloint2double(__shfl_sync(~0U, upper_, lane, lanes), 0);
  }

 private:
  int upper_;
};

class alignas(8) ShortPair {
 public:
  ShortPair() = default;
  __device__ explicit ShortPair(double2 pair) : x_(pair.x), y_(pair.y) {}

  __device__ double2 value() const { return {x_.value(), y_.value()}; }

 private:
  ShortDouble x_, y_;
};

}  // namespace sungpu::cuda
