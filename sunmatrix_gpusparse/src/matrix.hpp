// The matrix behind the C interface: validation and sequencing for both back ends.
#pragma once

#include <sundials/sundials_matrix.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "batch_shape.hpp"
#include "matrix_kernels.hpp"
#include "pattern.hpp"
#include "runtime/buffer.hpp"
#include "runtime/vector_data.hpp"

namespace sungpu {

// All of a matrix but its values. Its clones and its solver share it, and so follow its settings.
class Structure {
 public:
  Structure(Pattern pattern, std::int64_t blocks, std::shared_ptr<Executor> executor);

  const Pattern& pattern() const { return pattern_; }
  const PatternView& pattern_view() const { return pattern_view_; }  // in the executor's memory
  const std::shared_ptr<Executor>& executor() const { return executor_; }
  const MatrixKernels& kernels() const { return *kernels_; }
  BatchShape shape() const { return shape_; }
  std::size_t bytes() const { return tables_.bytes() + kernels_->bytes(); }

  // The stored values of one block of a matrix with this structure. It waits for the stream.
  std::vector<double> download_block(const MatrixView& a, std::int64_t block) const;

  void set_unknown_major(bool unknown_major) { shape_.unknown_major = unknown_major; }

 private:
  Pattern pattern_;
  BatchShape shape_;
  std::shared_ptr<Executor> executor_;
  PatternView pattern_view_;
  Buffer<std::byte> tables_;
  std::unique_ptr<MatrixKernels> kernels_;
};

class Matrix {
 public:
  // A matrix of zeros.
  explicit Matrix(std::shared_ptr<Structure> structure);

  const std::shared_ptr<Structure>& structure() const { return structure_; }
  MatrixView view() const { return {structure_->pattern_view(), data(), implicit_diagonal_}; }
  double* data() const { return values_.data(); }
  std::size_t bytes() const { return values_.bytes() + port_.bytes() + structure_->bytes(); }

  void set_values(const double* host);
  void get_values(double* host) const { values_.download(host); }

  // Those that read another matrix take any whose stored entries are stored in this one too.
  void zero();
  void assign(const Matrix& other);
  void scale_add(double c, const Matrix& other);
  void scale_add_identity(double c);
  void multiply(N_Vector x, N_Vector y);

 private:
  bool lines_up_with(const Matrix& other) const;
  void require_room_for(const Matrix& other) const;

  // Runs `work`, which reads `other`, in order with the other's stream.
  template <class Work>
  void reading(const Matrix& other, const Work& work);

  std::shared_ptr<Structure> structure_;
  Buffer<double> values_;
  double implicit_diagonal_ = 0;
  VectorPort port_;
};

// The matrix behind a handle. Refuses NULL, other kinds of SUNMatrix, and clones that failed.
Matrix& matrix_of(SUNMatrix handle, const char* name = "the matrix");

}  // namespace sungpu
