// The base class of the *legacy* matrices, which stand in for SUNDIALS' cuSPARSE and MAGMA
// matrices.
//
// Unlike the library's own matrix, a legacy matrix has values before it has a pattern, may change
// its pattern, and does not share a Structure with its clones. It therefore only stores the arrays.
// Each operation that needs the pattern wraps those arrays in a temporary Matrix.
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>

#include "matrix/matrix.hpp"

namespace sungpu::compat {

struct Shape {
  // Refuses sizes that the library does not support, before anything is allocated.
  Shape(std::int64_t nblocks, std::int64_t block_rows, std::int64_t block_columns,
        std::int64_t block_slots);

  std::int64_t all_rows() const { return std::int64_t{blocks} * rows; }
  std::int64_t all_columns() const { return std::int64_t{blocks} * columns; }
  std::int64_t all_slots() const { return std::int64_t{blocks} * slots; }
  std::size_t bytes() const { return sizeof(double) * all_slots(); }

  int blocks, rows, columns, slots;
};

// Converts a count to a narrower type, and throws if it does not fit. This is needed because
// SUNDIALS' interfaces return totals over all blocks in types that may be too small.
template <class Integer>
Integer narrowed(std::int64_t count, const char* what) {
  constexpr Integer kMost = std::numeric_limits<Integer>::max();
  require(count <= kMost, count, " ", what, " exceed the limit of ", kMost);
  return static_cast<Integer>(count);
}

class LegacyMatrix;

// Presents a legacy matrix as a Matrix, the library's own class, on a given executor. The Matrix's
// Structure (its pattern and the kernels' tables) is reused until the pattern changes.
class Adapter {
 public:
  explicit Adapter(std::shared_ptr<Executor> executor) : executor_(std::move(executor)) {}

  const std::shared_ptr<Executor>& executor() const { return executor_; }
  Matrix around(LegacyMatrix& matrix);

 private:
  std::shared_ptr<Executor> executor_;
  std::shared_ptr<Structure> structure_;
};

class LegacyMatrix : public std::enable_shared_from_this<LegacyMatrix> {
 public:
  LegacyMatrix(const LegacyMatrix&) = delete;
  LegacyMatrix& operator=(const LegacyMatrix&) = delete;
  virtual ~LegacyMatrix() = default;

  const Shape& shape() const { return shape_; }
  const std::shared_ptr<Executor>& executor() const { return adapter_.executor(); }
  double implicit_diagonal() const { return implicit_diagonal_; }

  virtual double* values() const = 0;
  double* block(std::int64_t k) const;

  // Returns the pattern. Later calls return the same object for as long as the pattern is
  // unchanged. The call may wait for the stream, in order to read the index arrays from the device.
  virtual std::shared_ptr<const Pattern> pattern() = 0;

  // Makes the next call of pattern() read the index arrays again, even if the pattern is fixed.
  virtual void doubt_pattern() {}

  // The version changes with every call of the interface that may have changed the matrix.
  Serial version() const { return version_; }
  void touch() { version_ = next_serial(); }

  // upload_values() and download_values() queue their copies on the stream, and do not wait for
  // them.
  void upload_values(const double* host);
  void download_values(double* host) const;

  void scale_add(double c, LegacyMatrix& other);
  void scale_add_identity(double c);
  void prepare_product() { adapter_.around(*this); }
  void multiply(N_Vector x, N_Vector y) { adapter_.around(*this).multiply(x, y); }

 protected:
  LegacyMatrix(const Shape& shape, std::shared_ptr<Executor> executor)
      : shape_(shape), adapter_(std::move(executor)) {}

  // zero_values() and copy_values() work even if the matrix has no pattern yet. If the matrix has
  // only one block, the source of a copy may have fewer values than the destination.
  void zero_values();
  void copy_values(const LegacyMatrix& source);

 private:
  void note_result(const Matrix& result);

  Shape shape_;
  Adapter adapter_;
  double implicit_diagonal_ = 0;
  // The version is atomic because several threads may call SUNMatrix_cuSparse_BlockData at once,
  // and each such call runs touch().
  std::atomic<Serial> version_ = next_serial();
};

}  // namespace sungpu::compat
