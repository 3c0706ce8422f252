// Computes the largest products of the multifrontal factorisation with cuBLAS.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/buffer.hpp"
#include "multifrontal/dense_steps.hpp"

namespace sungpu::cuda {

class Blas {
 public:
  explicit Blas(std::shared_ptr<Executor> executor);

  // Locates the same front in each of `count` blocks. Each front is a column-major square array
  // with the leading dimension `pitch`, and successive arrays lie `stride` doubles apart.
  struct Squares {
    double* first;
    int pitch;
    std::int64_t stride;
    int count;
  };
  void subtract(const symbolic::Product& product, const Squares& squares) const;

  std::size_t bytes() const { return scratch_.bytes(); }

 private:
  std::shared_ptr<Executor> executor_;
  Buffer<std::byte> scratch_;
};

}  // namespace sungpu::cuda
