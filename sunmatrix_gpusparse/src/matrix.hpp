// The matrix behind the C interface: validation and sequencing for both back ends.
#pragma once

#include <sundials/sundials_matrix.h>

#include <any>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/batch_shape.hpp"
#include "core/buffer.hpp"
#include "core/tables.hpp"
#include "core/vector_data.hpp"
#include "matrix/block_norm.hpp"
#include "matrix/matrix_kernels.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

// Refuses a number of blocks that no batch with blocks of this size can have. The check needs no
// pattern, so constructors make it before they build one. Pattern validates the size itself.
BatchShape checked_shape(std::int64_t blocks, std::int64_t rows, std::int64_t columns);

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

  void set_unknown_major(bool unknown_major) {
    shape_.unknown_major = norm_->shape.unknown_major = unknown_major;
  }

  // What its solver lends to vectors.
  const std::shared_ptr<BlockNorm>& norm() const { return norm_; }

 private:
  std::shared_ptr<const Pattern> pattern_;
  bool has_implicit_diagonal_;
  BatchShape shape_;
  std::shared_ptr<Executor> executor_;
  Tables<PatternView> tables_;
  std::unique_ptr<MatrixKernels> kernels_;
  std::shared_ptr<BlockNorm> norm_;
};

class Matrix {
 public:
  // A matrix of zeros.
  explicit Matrix(const std::shared_ptr<Structure>& structure);

  // Around the caller's values, which are in the executor's memory and outlive it.
  Matrix(const std::shared_ptr<Structure>& structure, double* values, double implicit_diagonal);

  // Of zeros, like SUNMatClone.
  Matrix clone() const;

  const std::shared_ptr<Structure>& structure() const { return structure_; }
  MatrixView view() const {
    return {structure_->pattern_view(), data(), values().implicit_diagonal};
  }
  double* data() const { return values().stored.data(); }
  std::size_t bytes() const;

  // The same as data(), for a caller who may write through it at any time from now on.
  double* expose_data();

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

  // ---- Newton matrices ----
  //
  // CVODE and ARKODE have a callback fill J, copy J to a clone, and turn J into I - gamma J. To use
  // the Jacobian again, they copy it back first.

  // Whether the last operations were such a copy and sum. It says so only once.
  bool take_is_newton_matrix() { return std::exchange(stage_, Stage::other) == Stage::summed; }

  // From now on clones start without memory. After each note_new_jacobian(), the copy makes the
  // clone share J's values, and the sum leaves J as it is: take_deferred_scale() tells the solver
  // of it.
  void save_jacobians_in_place() { saves_in_place_ = true; }
  void note_new_jacobian() { stage_ = Stage::evaluated; }
  std::optional<double> take_deferred_scale();

  // A function that zeroes the matrix, or does nothing once it is gone.
  std::function<void()> eraser() const;

 private:
  struct Values {
    Buffer<double> stored;
    double implicit_diagonal = 0;
    bool exposed = false;
    std::uint64_t version = 0;  // counts the operations that have changed them
  };

  // What the operations since the values were last set look like.
  enum class Stage { other, evaluated, shared, shared_but_lost, copied, summed };

  Matrix(std::shared_ptr<Values> values, std::shared_ptr<Structure> structure);

  static std::shared_ptr<Values> zeros(const Structure& structure);
  Values& values() const;
  Values& values_to_change(Stage next);
  bool share_jacobian(const Matrix& source);
  bool defers_sum() const { return stage_ == Stage::shared || stage_ == Stage::shared_but_lost; }
  void require_fresh_diagonal(double c) const;
  void note_sum(double c, double added_diagonal);

  // Refuses a matrix that this one has no room for, and says whether their slots line up.
  bool admit(const Matrix& other);
  void queue_product(const Operands& operands);

  std::shared_ptr<Structure> structure_;
  mutable std::shared_ptr<Values> values_;  // null until a clone without memory is used
  VectorAccess vectors_;
  std::any attachment_;

  mutable Stage stage_ = Stage::other;
  bool saves_in_place_ = false;
  std::uint64_t saved_version_ = 0;  // of the values that a clone shares
  std::optional<double> deferred_scale_;

  // Not the structure's, since graphs captured from two clones may run at the same time.
  Buffer<double> workspace_;

  // The last other structure that was admitted: comparing two large patterns takes far longer than
  // the copy that follows.
  std::weak_ptr<Structure> admitted_;
  bool admitted_has_same_slots_ = false;
};

// False for NULL too.
bool is_our_matrix(SUNMatrix handle);

// The matrix behind a handle. Refuses NULL, other kinds of SUNMatrix, and clones that failed.
Matrix& matrix_of(SUNMatrix handle, const char* name = "the matrix");

// Minor releases of SUNDIALS rearrange the tables of operations under one library name.
void require_matching_sundials();

}  // namespace sungpu
