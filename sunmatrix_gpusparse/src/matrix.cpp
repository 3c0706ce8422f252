#include "matrix.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "runtime/error.hpp"

namespace sungpu {
namespace {

BatchShape checked_shape(std::int64_t blocks, int n) {
  constexpr int kMostBlocks = std::numeric_limits<int>::max();
  require(blocks >= 1, "the number of blocks must be at least 1, not ", blocks);
  require(blocks <= kMostBlocks, blocks, " blocks exceed the limit of ", kMostBlocks);
  require(blocks * n <= std::numeric_limits<sunindextype>::max(), blocks, " blocks of ", n,
          " rows do not fit this SUNDIALS' 32-bit sunindextype");
  return {static_cast<int>(blocks), n};
}

std::unique_ptr<MatrixKernels> make_kernels(const Pattern& pattern, int blocks,
                                            const std::shared_ptr<Executor>& executor) {
  if (executor->on_device()) {
    if constexpr (kHaveCuda) return cuda::make_matrix_kernels(pattern, blocks, executor);
  }
  return cpu::make_matrix_kernels(pattern, blocks);
}

}  // namespace

Structure::Structure(Pattern pattern, std::int64_t blocks, std::shared_ptr<Executor> executor)
    : pattern_(std::move(pattern)),
      shape_(checked_shape(blocks, pattern_.n)),
      executor_(std::move(executor)),
      kernels_(make_kernels(pattern_, shape_.blocks, executor_)) {
  TableUpload upload;
  pattern_.bind(pattern_view_, [&](const int*& pointer, const std::vector<int>& array) {
    upload.add(pointer, array);
  });
  tables_ = upload.commit(executor_);
}

std::vector<double> Structure::download_block(const MatrixView& a, std::int64_t block) const {
  std::vector<double> values(pattern_.slots());
  executor_->copy(values.data(), a.block_values(block), sizeof(double) * values.size());
  executor_->wait();
  return values;
}

Matrix::Matrix(std::shared_ptr<Structure> structure)
    : structure_(std::move(structure)),
      values_(structure_->executor(), structure_->shape().blocks, structure_->pattern().slots()),
      port_(structure_->executor(), structure_->shape().length()) {
  zero();
}

void Matrix::set_values(const double* host) {
  values_.upload(host);
  implicit_diagonal_ = 0;
}

void Matrix::zero() {
  values_.zero();
  implicit_diagonal_ = 0;
}

bool Matrix::lines_up_with(const Matrix& other) const {
  return structure_ == other.structure_ ||
         structure_->pattern().same_slots(other.structure_->pattern());
}

void Matrix::require_room_for(const Matrix& other) const {
  const BatchShape mine = structure_->shape();
  const BatchShape theirs = other.structure_->shape();
  require(mine.blocks == theirs.blocks && mine.n == theirs.n, "the destination has ", mine.blocks,
          " blocks of size ", mine.n, ", but the source has ", theirs.blocks, " of size ",
          theirs.n);
  require(structure_->executor()->device() == other.structure_->executor()->device(),
          "the two matrices are not in the memory of the same host or device");
  if (lines_up_with(other)) return;

  const PatternView room = structure_->pattern().host_view();
  const Pattern& source = other.structure_->pattern();
  for (int k = 0; k < source.slots(); ++k) {
    const int entry = room.find(source.slot_row[k], source.slot_column[k]);
    require(entry >= 0 && room.stored(entry), "the source stores entry (", source.slot_row[k], ", ",
            source.slot_column[k], "), which the destination's pattern lacks");
  }
}

template <class Work>
void Matrix::reading(const Matrix& other, const Work& work) {
  Executor& executor = *structure_->executor();
  void* other_stream = other.structure_->executor()->stream();
  executor.order(other_stream, executor.stream());
  work(structure_->kernels());
  executor.order(executor.stream(), other_stream);
}

void Matrix::assign(const Matrix& other) {
  if (&other == this) return;
  require_room_for(other);
  if (!lines_up_with(other)) {
    zero();
    return scale_add(1, other);
  }
  reading(other, [&](const MatrixKernels& kernels) { kernels.copy(other.data(), data()); });
  implicit_diagonal_ = other.implicit_diagonal_;
}

void Matrix::scale_add(double c, const Matrix& other) {
  require_room_for(other);
  reading(other, [&](const MatrixKernels& kernels) {
    if (lines_up_with(other)) return kernels.scale_add(c, data(), other.data());
    kernels.scale_add_subset(c, structure_->pattern_view(), data(), other.view());
  });
  implicit_diagonal_ = c * implicit_diagonal_ + other.implicit_diagonal_;
}

void Matrix::scale_add_identity(double c) {
  structure_->kernels().scale_add_identity(c, data());
  implicit_diagonal_ = c * implicit_diagonal_ + 1;
}

void Matrix::multiply(N_Vector x, N_Vector y) {
  const VectorData input = port_.locate(x, "x");
  const VectorData output = port_.locate(y, "y");
  require(input.values != output.values, "x and y must be different vectors");
  port_.apply(input, output, [&](const double* from, double* to) {
    structure_->kernels().multiply(view(), structure_->shape(), from, to);
  });
}

}  // namespace sungpu
