// Addresses the entries of a supernode in the layout of symbolic/plan.hpp.
#pragma once

namespace sungpu::cuda {

// A supernode's columns of L, or its rows of U, stored without gaps. Element [k][i] is the entry of
// pivot k at index i, where i > k.
template <class Value, class Index>
struct Trapezoid {
  __device__ Value* operator[](int k) const {
    return first + (((Index{k} * (2 * rows - k - 3)) >> 1) - 1);
  }

  Value* first;
  int rows;
};

}  // namespace sungpu::cuda
