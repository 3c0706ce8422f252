#include "matrix/matrix_kernels.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/tables.hpp"
#include "matrix/cuda/elementwise.cuh"
#include "matrix/cuda/product.cuh"

namespace sungpu::cuda {
namespace {

std::unique_ptr<Product> make_product(const Pattern& pattern,
                                      const std::shared_ptr<Executor>& executor) {
  if (pattern.format == Format::dia) return make_diagonal_product(pattern);
  if (auto staged = make_staged_product(pattern, executor)) return staged;
  return make_adaptive_product(pattern, executor);
}

// Returns the identity matrix in this pattern: 1 or 0 for each stored value of a block.
std::vector<std::uint8_t> identity_in(const Pattern& pattern) {
  const PatternView view = pattern.host_view();
  std::vector<std::uint8_t> identity(pattern.slots(), 0);
  for (const int entry : pattern.diagonal) {
    if (view.stored(entry)) identity[view.first_slot(entry)] = 1;
  }
  return identity;
}

class CudaMatrixKernels final : public MatrixKernels {
 public:
  CudaMatrixKernels(const Pattern& pattern, int blocks, std::shared_ptr<Executor> executor)
      : executor_(std::move(executor)),
        blocks_(blocks),
        slots_(pattern.slots()),
        identity_(constant_array<std::uint8_t>(executor_, {pattern.serial},
                                               [&] { return identity_in(pattern); })),
        product_(make_product(pattern, executor_)) {}

  void zero(double* a) const override { executor_->zero(a, sizeof(double) * count()); }

  void copy(const double* from, double* to) const override {
    launch(*executor_, elementwise_grid(count()), copy_values, count(), from, to);
  }

  void scale_add(double c, double* a, const double* b) const override {
    launch(*executor_, elementwise_grid(count()), scale_add_values, count(), c, a, b);
  }

  void scale_add_subset(double c, const PatternView& pattern, double* a,
                        const MatrixView& b) const override {
    constexpr int kEnoughThreads = 1 << 20;  // to fill any GPU
    const int period = std::min(blocks_, 1 + kEnoughThreads / std::max(slots_, 1));
    const Grid grid{ceil_div<std::int64_t>(std::int64_t{period} * slots_, kElementwiseThreads),
                    kElementwiseThreads};
    launch(*executor_, grid, scale_add_subset_values, blocks_, period, c, pattern, a, b);
  }

  void scale_add_identity(double c, double* a) const override {
    launch(*executor_, elementwise_grid(count()), scale_add_identity_values, count(), c, a, slots_,
           identity_.data());
  }

  void multiply(const MatrixView& a, BatchShape shape, const Operands& operands,
                double* workspace) const override {
    product_->multiply(*executor_, a, shape, operands, workspace);
  }

  std::size_t workspace_size() const override { return product_->workspace_per_block() * blocks_; }
  std::size_t bytes() const override { return identity_.bytes() + product_->bytes(); }

 private:
  std::int64_t count() const { return std::int64_t{blocks_} * slots_; }

  std::shared_ptr<Executor> executor_;
  int blocks_;
  int slots_;
  Buffer<std::uint8_t> identity_;
  std::unique_ptr<Product> product_;
};

}  // namespace

std::unique_ptr<MatrixKernels> make_matrix_kernels(const Pattern& pattern, int blocks,
                                                   const std::shared_ptr<Executor>& executor) {
  return std::make_unique<CudaMatrixKernels>(pattern, blocks, executor);
}

}  // namespace sungpu::cuda
