// The matrix behind the C interface. It validates arguments and orders the work on streams, and
// leaves the arithmetic to the CPU's or the GPU's kernels.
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

// Returns the shape of a batch. Throws if the number of blocks is out of range for blocks of this
// size, or if there are several blocks and they are not square. The check needs no pattern, so
// constructors make it before they spend time on building one. The size of a block is validated
// later, by Pattern.
BatchShape checked_shape(std::int64_t blocks, std::int64_t rows, std::int64_t columns);

// Everything about a matrix except its values. The matrix's clones and its solver share this
// object, so a change of stream or of vector layout applies to all of them.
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

  // Throws if the matrix is not square. The message says that `who` needs a square matrix.
  void require_square(const char* who) const;

  // Whether the caller's pattern leaves out at least one diagonal entry.
  bool has_implicit_diagonal() const { return has_implicit_diagonal_; }

  // Returns the stored values of one block of `a`, which has this structure. It waits for the
  // stream.
  std::vector<double> download_block(const MatrixView& a, std::int64_t block) const;

  void set_unknown_major(bool unknown_major) {
    shape_.unknown_major = norm_->shape.unknown_major = unknown_major;
  }

  // The worst-block norm (see block_norm.hpp). The matrix's solver makes an integrator's vectors
  // use it instead of their RMS norm.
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

  // Wraps the caller's values, which must be in the executor's memory and outlive the matrix.
  Matrix(const std::shared_ptr<Structure>& structure, double* values, double implicit_diagonal);

  // Returns a matrix of zeros with the same structure, like SUNMatClone.
  Matrix clone() const;

  const std::shared_ptr<Structure>& structure() const { return structure_; }
  MatrixView view() const {
    return {structure_->pattern_view(), data(), values().implicit_diagonal};
  }
  double* data() const { return values().stored.data(); }
  std::size_t bytes() const;

  // Returns data(), and records that the caller may write through the pointer at any later time.
  double* expose_data();

  void set_values(const double* host);
  void get_values(double* host) const;

  // assign() and scale_add() accept any matrix whose stored entries are also stored in this one.
  void zero();
  void assign(const Matrix& other);
  void scale_add(double c, const Matrix& other);
  void scale_add_identity(double c);

  // y = alpha A x + beta y, for one pair of vectors or for `count` of them.
  void multiply(N_Vector x, N_Vector y) { multiply(1, x, 0, y); }
  void multiply(double alpha, N_Vector x, double beta, N_Vector y);
  void multiply_many(int count, double alpha, const N_Vector* x, double beta, const N_Vector* y);

  // Holds data for an integrator's callback, which receives only the matrix. Clones do not inherit
  // the data.
  std::any& attachment() { return attachment_; }

  // ---- Newton matrices ----
  //
  // CVODE and ARKODE call the user to fill J, save J by copying it to a clone, and then overwrite J
  // with I - gamma J. To use the Jacobian again, they first copy it back from the clone.

  // Whether the matrix has just been turned into a Newton matrix, that is, whether its last
  // operations were a copy to or from another matrix and then a sum such as I - gamma J. The call
  // resets the answer to false.
  bool take_is_newton_matrix() { return std::exchange(stage_, Stage::other) == Stage::summed; }

  // Switches to the *fused set-up*, which avoids both the integrator's copy of J and its sum I -
  // gamma J. Clones that are made later start without memory. After each note_new_jacobian(),
  // SUNMatCopy only makes the clone share J's values, and SUNMatScaleAddI leaves J unchanged. The
  // solver gets the factor -gamma from take_deferred_scale(), and forms I - gamma J itself while it
  // factors.
  void save_jacobians_in_place() { saves_in_place_ = true; }
  void note_new_jacobian() { stage_ = Stage::evaluated; }
  std::optional<double> take_deferred_scale();

  // Returns a function that zeroes the matrix, and that does nothing once the matrix is destroyed.
  std::function<void()> eraser() const;

 private:
  struct Values {
    Buffer<double> stored;
    double implicit_diagonal = 0;
    bool exposed = false;
    std::uint64_t version = 0;  // counts the changes to the values
  };

  // The progress of an integrator in turning this matrix into a Newton matrix. Normally the stage
  // is `copied` after SUNMatCopy, and `summed` after the sum that follows. After
  // save_jacobians_in_place(), the stages are `evaluated` (J was filled), `shared` (a clone shares
  // J's values), and `summed`. `shared_but_lost` replaces `shared` if the values have changed after
  // they were saved.
  enum class Stage { other, evaluated, shared, shared_but_lost, copied, summed };

  Matrix(std::shared_ptr<Values> values, std::shared_ptr<Structure> structure);

  static std::shared_ptr<Values> zeros(const Structure& structure);
  Values& values() const;
  Values& values_to_change(Stage next);
  bool share_jacobian(const Matrix& source);
  bool defers_sum() const { return stage_ == Stage::shared || stage_ == Stage::shared_but_lost; }
  void require_fresh_diagonal(double c) const;
  void note_sum(double c, double added_diagonal);

  // Checks that `other` can be copied or added to this matrix. Throws if `other` differs in size or
  // memory space, or stores an entry that this matrix does not store. Returns whether the two
  // matrices store the same entries in the same order.
  bool admit(const Matrix& other);
  void queue_product(const Operands& operands);

  std::shared_ptr<Structure> structure_;
  mutable std::shared_ptr<Values> values_;  // null until a clone without memory is used
  VectorAccess vectors_;
  std::any attachment_;

  mutable Stage stage_ = Stage::other;
  bool saves_in_place_ = false;
  std::uint64_t saved_version_ = 0;  // the version of the shared values when they were saved
  std::optional<double> deferred_scale_;

  // The workspace of products. Each clone has its own workspace, because CUDA graphs that were
  // captured from two clones may run at the same time.
  Buffer<double> workspace_;

  // The structure that admit() last accepted, and what admit() returned for it. They are kept
  // because comparing two large patterns takes far longer than the copy that follows.
  std::weak_ptr<Structure> admitted_;
  bool admitted_has_same_slots_ = false;
};

// Whether the handle is a SUNMatrix_GpuSparse. Returns false for NULL.
bool is_our_matrix(SUNMatrix handle);

// The matrix behind a handle. Throws if the handle is NULL, is another kind of SUNMatrix, or is the
// result of a SUNMatClone that failed.
Matrix& matrix_of(SUNMatrix handle, const char* name = "the matrix");

// Throws unless the running SUNDIALS has the major and minor version that the library was built
// for. The check is needed because minor releases of SUNDIALS rearrange the tables of operations
// without changing the shared library's name. The loader would accept such a release, and SUNDIALS
// would then call the wrong functions.
void require_matching_sundials();

}  // namespace sungpu
