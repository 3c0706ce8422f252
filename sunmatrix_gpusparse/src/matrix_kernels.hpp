// The matrix operations that the CPU and the GPU each implement. Their arguments have been
// validated, and lie in the executor's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/batch_shape.hpp"
#include "core/executor.hpp"
#include "matrix/operands.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

class MatrixKernels {
 public:
  virtual ~MatrixKernels() = default;

  virtual void zero(double* a) const = 0;
  virtual void copy(const double* from, double* to) const = 0;

  // a = c a + b, value by value, for two matrices with the same pattern. b may be the same array as
  // a.
  virtual void scale_add(double c, double* a, const double* b) const = 0;

  // a = c a + B, for a B whose stored entries are all stored in a's pattern.
  virtual void scale_add_subset(double c, const PatternView& pattern, double* a,
                                const MatrixView& b) const = 0;

  // a = c a + I. Only stored values are changed. The caller must update
  // MatrixView::implicit_diagonal, the value of the diagonal entries that are not stored.
  virtual void scale_add_identity(double c, double* a) const = 0;

  // y = alpha A x + beta y. If the pattern stores its whole diagonal, `a.implicit_diagonal` must be
  // 0. `workspace` holds workspace_size() values, which need not be kept between calls.
  virtual void multiply(const MatrixView& a, BatchShape shape, const Operands& operands,
                        double* workspace) const = 0;
  virtual std::size_t workspace_size() const = 0;

  // The size of the tables that the kernels keep in the executor's memory.
  virtual std::size_t bytes() const = 0;
};

// Returns the entry of B that scale_add_subset() adds to the stored value with index `slot` in
// `pattern`, or -1 if there is none. If `pattern` stores the same (row, column) several times, only
// the first of those values receives B's entry, so that the entry is added only once.
SUNGPU_HOST_DEVICE inline int addend_of(const PatternView& pattern, int slot,
                                        const PatternView& b) {
  if (pattern.padding(slot)) return -1;
  const int i = pattern.slot_row[slot];
  const int j = pattern.slot_column[slot];
  return pattern.first_slot(pattern.find(i, j)) == slot ? b.find(i, j) : -1;
}

namespace cpu {
std::unique_ptr<MatrixKernels> make_matrix_kernels(const Pattern& pattern, int blocks,
                                                   const std::shared_ptr<Executor>& executor);
}

namespace cuda {
std::unique_ptr<MatrixKernels> make_matrix_kernels(const Pattern& pattern, int blocks,
                                                   const std::shared_ptr<Executor>& executor);
}

}  // namespace sungpu
