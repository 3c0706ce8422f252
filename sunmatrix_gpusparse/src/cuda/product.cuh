// y = alpha A x + beta y on the GPU, by the kernel that suits the pattern.
#pragma once

#include <cstddef>
#include <memory>

#include "core/batch_shape.hpp"
#include "core/cuda/launch.cuh"
#include "matrix/operands.hpp"
#include "matrix/pattern.hpp"

namespace sungpu::cuda {

// The members keep the contracts of their namesakes in MatrixKernels.
class Product {
 public:
  virtual ~Product() = default;

  virtual void multiply(const MatrixView& a, BatchShape shape, const Operands& operands,
                        double* workspace) const = 0;
  virtual std::size_t workspace_per_block() const { return 0; }
  virtual std::size_t bytes() const { return 0; }
};

// For DIA.
std::unique_ptr<Product> make_diagonal_product(const Pattern& pattern,
                                               const std::shared_ptr<Executor>& executor);

// For square blocks that fit in shared memory; null for others.
std::unique_ptr<Product> make_staged_product(const Pattern& pattern,
                                             const std::shared_ptr<Executor>& executor);

// For any pattern.
std::unique_ptr<Product> make_adaptive_product(const Pattern& pattern,
                                               const std::shared_ptr<Executor>& executor);

}  // namespace sungpu::cuda
