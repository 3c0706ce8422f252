// The triangle of a strip's pivots in shared memory, and the substitution with it.
//
// The substitutions of a front's strips follow one another, so their latency decides the time of a
// large front. The entries are therefore scaled beforehand, and four unknowns are solved for each
// round of shuffles. The operations and their order are those of plain substitution.
#pragma once

#include "multifrontal/cuda/task_context.cuh"

namespace sungpu::cuda {

// The triangle is strictly lower, and lane i owns row i. An upper triangle is stored with the order
// of its rows and columns reversed. It arrives packed, and is then spread over a square whose other
// entries are zero, so that the substitution need not test which entries exist.
class StripTriangle {
 public:
  // This pitch avoids bank conflicts when each lane accesses a pair of entries.
  static constexpr int kPitch = kStrip + 2;

  __device__ StripTriangle(double* packed, double* square, int pivots, int rows)
      : packed_{packed, kStrip},
        square_(reinterpret_cast<double2*>(square)),
        pivots_(pivots),
        rows_(rows) {}

  __device__ double* at(int row, int column) const { return packed_[column] + row; }

  // Fills the square, and multiplies each row by its lane's `scale`. The entries must have arrived.
  __device__ void spread(double scale) const {
    if (pivots_ == 0) return;
    const int length = lane() < rows_ ? min(lane(), pivots_) : 0;
    const auto scaled = [&](int k) { return (k < length ? *at(lane(), k) : 0) * scale; };
#pragma unroll
    for (int k = 0; k < kStrip; k += 2) pair(lane(), k) = {scaled(k), scaled(k + 1)};
    __syncwarp();
  }

  // Each lane passes its row's right-hand side, scaled as that row is. A pivot's lane gets back its
  // unknown, and any other lane its right-hand side minus the pivots' contributions.
  __device__ double substitute(double value) const {
    if (pivots_ == 0) return value;
    Panel even = panel(0);
#pragma unroll 1
    for (int first = 0;; first += 8) {
      const Panel odd = panel(first + 4);
      value = even.apply(value, first);
      even = panel(min(first + 8, kStrip - 4));
      value = odd.apply(value, first + 4);
      if (first + 8 >= pivots_) return value;
    }
  }

 private:
  // Four columns: the lane's own entries, and the triangle in the rows of those columns' pivots.
  struct Panel {
    __device__ double apply(double value, int first) const {
      const auto from_lane = [&](int k) { return __shfl_sync(kWholeWarp, value, first + k); };
      const double x0 = from_lane(0);
      const double x1 = from_lane(1) - row1 * x0;
      const double x2 = from_lane(2) - row2.x * x0 - row2.y * x1;
      const double x3 = from_lane(3) - row3.x * x0 - row3.y * x1 - row3_last * x2;
      return value - own[0].x * x0 - own[0].y * x1 - own[1].x * x2 - own[1].y * x3;
    }

    double2 own[2], row2, row3;
    double row1, row3_last;
  };

  __device__ double2& pair(int row, int column) const {
    return square_[row * (kPitch / 2) + column / 2];
  }

  __device__ Panel panel(int k) const {
    return {{pair(lane(), k), pair(lane(), k + 2)},
            pair(k + 2, k),
            pair(k + 3, k),
            pair(k + 1, k).x,
            pair(k + 3, k + 2).x};
  }

  ChipTrapezoid packed_;
  double2* square_;
  int pivots_, rows_;
};

}  // namespace sungpu::cuda
