// A symbolic::Triangle on the device: the columns of L, or the rows of U.
#pragma once

#include <cassert>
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

  // Returns the position in the factors that lies `distance` before the end of column (or row) k.
  // All columns of a supernode end with the same row indices, so one distance selects the same row
  // in each of them.
  __device__ std::int64_t from_end(int k, int distance) const {
    return value_start[k + 1] - distance;
  }

  // Returns the position in the factors of index i of column (or row) k, which must hold that
  // index. The search is skipped if i is the last index, or if every index between k and i is
  // present.
  __device__ std::int64_t position(int k, int i) const {
    const int* list = indices(k);
    const int last = min(i - k, length(k)) - 1;
    const int found = list[last] == i ? last : first_at_least(list, 0, last, i);
    assert(list[found] == i);
    return value_start[k] + found;
  }

  const std::int64_t* value_start;
  const std::int64_t* index_start;
  const int* index;
};

}  // namespace sungpu::cuda
