// symbolic::Triangle, on the device.
#pragma once

#include <cstdint>

#include "core/buffer.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cuda {

struct TriangleView {
  void build(const symbolic::Triangle& triangle, TableUpload& upload) {
    upload.add(value_start, triangle.value_start);
    upload.add(index_start, triangle.index_start);
    upload.add(index, triangle.index);
  }

  __device__ int length(int k) const {
    return static_cast<int>(value_start[k + 1] - value_start[k]);
  }
  __device__ const int* indices(int k) const { return index + index_start[k]; }

  // All lines of a supernode hold the same index at the same distance from their ends.
  __device__ std::int64_t from_end(int k, int distance) const {
    return value_start[k + 1] - distance;
  }

  // Where line k holds index i, which it must. A dense run needs no search.
  __device__ std::int64_t position(int k, int i) const {
    const int* line = indices(k);
    int low = 0;
    int high = min(i - k, length(k)) - 1;
    if (line[high] == i) low = high;
    while (low < high) {
      const int middle = low + (high - low) / 2;
      if (line[middle] < i) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return value_start[k] + low;
  }

  const std::int64_t* value_start;
  const std::int64_t* index_start;
  const int* index;
};

}  // namespace sungpu::cuda
