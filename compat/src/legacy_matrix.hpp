// What the matrices of both stand-ins have in common.
//
// Unlike the library's own matrix, one of these has values before it has a pattern, may change its
// pattern, and shares no stream with its clones. So it only keeps the arrays. For each operation
// that needs the pattern, a Matrix of the library's is put around them.
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>

#include "matrix/matrix.hpp"

namespace sungpu::compat {

struct Shape {
  // Refuses what no matrix of the library can be, before anything is allocated.
  Shape(std::int64_t nblocks, std::int64_t block_rows, std::int64_t block_columns,
        std::int64_t block_slots);

  std::int64_t all_rows() const { return std::int64_t{blocks} * rows; }
  std::int64_t all_columns() const { return std::int64_t{blocks} * columns; }
  std::int64_t all_slots() const { return std::int64_t{blocks} * slots; }
  std::size_t bytes() const { return sizeof(double) * all_slots(); }

  int blocks, rows, columns, slots;
};

// The old interfaces give totals in types that they may not fit.
template <class Integer>
Integer narrowed(std::int64_t count, const char* what) {
  constexpr Integer kMost = std::numeric_limits<Integer>::max();
  require(count <= kMost, count, " ", what, " exceed the limit of ", kMost);
  return static_cast<Integer>(count);
}

class LegacyMatrix;

// Presents legacy matrices on one executor. The structure lasts for as long as the pattern does.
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

  // The same object for as long as the pattern is the same. It may wait for the stream.
  virtual std::shared_ptr<const Pattern> pattern() = 0;

  // Makes pattern() look again, even at one that is fixed.
  virtual void doubt_pattern() {}

  // Changes whenever the matrix may have, as far as the interface can tell.
  Serial version() const { return version_; }
  void touch() { version_ = next_serial(); }

  // Queued on the stream.
  void upload_values(const double* host);
  void download_values(double* host) const;

  void scale_add(double c, LegacyMatrix& other);
  void scale_add_identity(double c);
  void prepare_product() { adapter_.around(*this); }
  void multiply(N_Vector x, N_Vector y) { adapter_.around(*this).multiply(x, y); }

 protected:
  LegacyMatrix(const Shape& shape, std::shared_ptr<Executor> executor)
      : shape_(shape), adapter_(std::move(executor)) {}

  // Neither needs a pattern. One block may come from a smaller one.
  void zero_values();
  void copy_values(const LegacyMatrix& source);

 private:
  void note_result(const Matrix& result);

  Shape shape_;
  Adapter adapter_;
  double implicit_diagonal_ = 0;
  std::atomic<Serial> version_ =
      next_serial();  // threads may fetch their blocks' addresses at once
};

}  // namespace sungpu::compat
