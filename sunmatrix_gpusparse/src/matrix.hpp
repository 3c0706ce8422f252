// The matrix behind the C interface: validation and sequencing for both back ends.
#pragma once

#include <sundials/sundials_matrix.h>

#include <any>
#include <cstdint>
#include <memory>
#include <vector>

#include "batch_shape.hpp"
#include "matrix_kernels.hpp"
#include "pattern.hpp"
#include "runtime/buffer.hpp"
#include "runtime/tables.hpp"
#include "runtime/vector_data.hpp"

namespace sungpu {

// All of a matrix but its values. Its clones and its solver share it, and so follow its settings.
class Structure {
 public:
  Structure(std::shared_ptr<const Pattern> pattern, std::int64_t blocks,
            std::shared_ptr<Executor> executor);
  Structure(Pattern pattern, std::int64_t blocks, std::shared_ptr<Executor> executor);

  const Pattern& pattern() const { return *pattern_; }
  const PatternView& pattern_view() const { return *tables_; }  // in the executor's memory
  const std::shared_ptr<Executor>& executor() const { return executor_; }
  const MatrixKernels& kernels() const { return *kernels_; }
  BatchShape shape() const { return shape_; }
  std::size_t bytes() const { return tables_.bytes() + kernels_->bytes(); }

  // Refuses a rectangle, in the name of whoever cannot use one.
  void require_square(const char* who) const;

  // Whether a diagonal entry is not stored.
  bool has_implicit_diagonal() const { return has_implicit_diagonal_; }

  // The stored values of one block of a matrix with this structure. It waits for the stream.
  std::vector<double> download_block(const MatrixView& a, std::int64_t block) const;

  void set_unknown_major(bool unknown_major) { shape_.unknown_major = unknown_major; }

 private:
  std::shared_ptr<const Pattern> pattern_;
  bool has_implicit_diagonal_;
  BatchShape shape_;
  std::shared_ptr<Executor> executor_;
  Tables<PatternView> tables_;
  std::unique_ptr<MatrixKernels> kernels_;
};

class Matrix {
 public:
  // A matrix of zeros.
  explicit Matrix(const std::shared_ptr<Structure>& structure);

  // Around the caller's values, which are in the executor's memory and outlive it.
  Matrix(const std::shared_ptr<Structure>& structure, double* values, double implicit_diagonal);

  const std::shared_ptr<Structure>& structure() const { return structure_; }
  MatrixView view() const { return {structure_->pattern_view(), data(), implicit_diagonal_}; }
  double* data() const { return values_.data(); }
  std::size_t bytes() const {
    return values_.bytes() + scratch_.bytes() + port_.bytes() + structure_->bytes();
  }

  void set_values(const double* host);
  void get_values(double* host) const;

  // Those that read another matrix take any whose stored entries are stored in this one too.
  void zero();
  void assign(const Matrix& other);
  void scale_add(double c, const Matrix& other);
  void scale_add_identity(double c);

  // y = alpha A x + beta y, for one pair of vectors or for `count` of them.
  void multiply(N_Vector x, N_Vector y) { multiply(1, x, 0, y); }
  void multiply(double alpha, N_Vector x, double beta, N_Vector y);
  void multiply_many(int count, double alpha, const N_Vector* x, double beta, const N_Vector* y);

  // For what an integrator's callback needs, which is handed only the matrix. Clones have none.
  std::any& attachment() { return attachment_; }

 private:
  Matrix(Buffer<double> values, std::shared_ptr<Structure> structure);

  // Refuses a matrix that this one has no room for, and says whether their slots line up.
  bool admit(const Matrix& other);
  void queue_product(const Operands& operands);

  // Runs `work`, which reads `other`, in order with the other's stream.
  template <class Work>
  void reading(const Matrix& other, const Work& work);

  std::shared_ptr<Structure> structure_;
  Buffer<double> values_;
  double implicit_diagonal_ = 0;
  VectorPort port_;
  std::any attachment_;

  // Not the structure's, since graphs captured from two clones may run at the same time.
  Buffer<double> scratch_;

  // The last other structure that was admitted: comparing two large patterns takes far longer than
  // the copy that follows.
  std::weak_ptr<Structure> admitted_;
  bool admitted_lines_up_ = false;
};

// The matrix behind a handle. Refuses NULL, other kinds of SUNMatrix, and clones that failed.
Matrix& matrix_of(SUNMatrix handle, const char* name = "the matrix");

// Minor releases of SUNDIALS rearrange the tables of operations under one library name.
void require_matching_sundials();

}  // namespace sungpu
