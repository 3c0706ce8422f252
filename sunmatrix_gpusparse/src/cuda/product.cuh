// y = alpha A x + beta y on the GPU, by the kernel that suits the pattern.
#pragma once

#include <cstddef>
#include <memory>

#include "core/batch_shape.hpp"
#include "core/cuda/launch.cuh"
#include "matrix/operands.hpp"
#include "matrix/pattern.hpp"

namespace sungpu::cuda {

// One way to compute the product. The members have the same contracts as those of MatrixKernels.
// multiply() must be given the executor that was passed to the function that made this Product,
// because the Product's tables are in that executor's memory.
class Product {
 public:
  virtual ~Product() = default;

  virtual void multiply(const Executor& executor, const MatrixView& a, BatchShape shape,
                        const Operands& operands, double* workspace) const = 0;
  virtual std::size_t workspace_per_block() const { return 0; }
  virtual std::size_t bytes() const { return 0; }
};

// Returns the product for a DIA pattern.
std::unique_ptr<Product> make_diagonal_product(const Pattern& pattern);

// Returns the product for square blocks that fit in shared memory, or null for other patterns.
std::unique_ptr<Product> make_staged_product(const Pattern& pattern,
                                             const std::shared_ptr<Executor>& executor);

// Returns the CSR-Adaptive product, which accepts any pattern.
std::unique_ptr<Product> make_adaptive_product(const Pattern& pattern,
                                               const std::shared_ptr<Executor>& executor);

}  // namespace sungpu::cuda
