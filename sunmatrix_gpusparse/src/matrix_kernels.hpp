// What a back end supplies for the matrix. Arguments are validated and in the executor's memory.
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

  // a = c a + I, where the diagonal is stored.
  virtual void scale_add_identity(double c, double* a) const = 0;

  // A's implicit diagonal is 0 unless its pattern lacks a diagonal entry. `scratch` holds
  // scratch_size() values, which mean nothing between calls.
  virtual void multiply(const MatrixView& a, BatchShape shape, const Operands& operands,
                        double* workspace) const = 0;
  virtual std::size_t workspace_size() const = 0;

  // Of the tables that the kernels keep in the executor's memory.
  virtual std::size_t bytes() const = 0;
};

// The entry of B that scale_add_subset adds to a slot of `pattern`, or -1.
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
