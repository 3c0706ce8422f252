// The operations that a back end supplies for the matrix. Their arguments have been validated, and
// lie in the executor's memory.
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

  // a = c a + b, slot by slot; b may be a.
  virtual void scale_add(double c, double* a, const double* b) const = 0;

  // a = c a + B, for a B whose stored entries are all stored in a's pattern.
  virtual void scale_add_subset(double c, const PatternView& pattern, double* a,
                                const MatrixView& b) const = 0;

  // a = c a + I, for the stored part of the diagonal. The caller updates the implicit part.
  virtual void scale_add_identity(double c, double* a) const = 0;

  // y = alpha A x + beta y. A's implicit diagonal must be 0 unless a diagonal entry has no slot.
  // `workspace` holds workspace_size() values, which need not be kept between calls.
  virtual void multiply(const MatrixView& a, BatchShape shape, const Operands& operands,
                        double* workspace) const = 0;
  virtual std::size_t workspace_size() const = 0;

  // The size of the tables that the kernels keep in the executor's memory.
  virtual std::size_t bytes() const = 0;
};

// Returns the entry of B that scale_add_subset adds to a slot of `pattern`, or -1 if there is none.
// Among the slots of one entry, only the first receives B's value.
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
