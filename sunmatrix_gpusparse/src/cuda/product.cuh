// y = A x on the GPU. The pattern comes from cache; only values and vectors stream from memory.
#pragma once

#include <cstddef>
#include <memory>

#include "batch_shape.hpp"
#include "pattern.hpp"
#include "runtime/buffer.hpp"
#include "runtime/cuda.cuh"

namespace sungpu::cuda {

// The pattern of a small block in ELLPACK order, so that neighbouring rows read neighbouring terms.
struct RowTerms {
  const int* count = nullptr;     // of each row
  const ushort2* term = nullptr;  // (slot, column) of term k of row i, at k n + i
};

class Product {
 public:
  Product(const Pattern& pattern, std::shared_ptr<Executor> executor);

  void operator()(const MatrixView& a, BatchShape shape, const double* x, double* y) const;
  std::size_t bytes() const { return tables_.bytes(); }

 private:
  std::shared_ptr<Executor> executor_;
  int staged_blocks_ = 0;  // per thread block; none if a block is too large to stage
  RowTerms terms_;
  Buffer<std::byte> tables_;
};

}  // namespace sungpu::cuda
