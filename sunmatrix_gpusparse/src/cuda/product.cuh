// y = A x on the GPU. The pattern comes from cache; only values and vectors stream from memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "batch_shape.hpp"
#include "pattern.hpp"
#include "runtime/buffer.hpp"
#include "runtime/cuda.cuh"

namespace sungpu::cuda {

// Consecutive terms of a row, which a thread fetches in one load. Each is slot << 16 | column.
struct alignas(16) Bundle {
  static constexpr int kTerms = 4;
  std::uint32_t terms[kTerms];
};

// The pattern of a small block in ELLPACK order, so that neighbouring threads read neighbouring
// bundles. Rows are ranked by length, since a warp takes as long as its longest.
struct RowTerms {
  struct alignas(8) Row {
    int index, count;
  };

  const Row* rows = nullptr;       // by rank
  const Bundle* bundle = nullptr;  // bundle k of a row is at k n + rank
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
