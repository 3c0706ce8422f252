#include "matrix.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "runtime/error.hpp"

namespace sungpu {
namespace {

BatchShape checked_shape(std::int64_t blocks, const Pattern& pattern) {
  const int n = pattern.n;
  constexpr int kMostBlocks = std::numeric_limits<int>::max();
  require(blocks >= 1, "the number of blocks must be at least 1, not ", blocks);
  require(blocks <= kMostBlocks, blocks, " blocks exceed the limit of ", kMostBlocks);
  require(blocks == 1 || pattern.square(), "a batch needs square blocks, but these are ", n, " x ",
          pattern.columns);
  require(blocks * n <= std::numeric_limits<sunindextype>::max(), blocks, " blocks of ", n,
          " rows do not fit this SUNDIALS' 32-bit sunindextype");
  return {static_cast<int>(blocks), n};
}

Tables<PatternView> tables_of(const Pattern& pattern, const std::shared_ptr<Executor>& executor) {
  const auto build = [&](PatternView& view, TableUpload& upload) {
    pattern.bind(view, [&](const int*& pointer, const std::vector<int>& array) {
      upload.add(pointer, array);
    });
  };
  return {executor, {pattern.serial}, build};
}

std::unique_ptr<MatrixKernels> make_kernels(const Pattern& pattern, int blocks,
                                            const std::shared_ptr<Executor>& executor) {
  if (executor->on_device()) {
    if constexpr (kHaveCuda) return cuda::make_matrix_kernels(pattern, blocks, executor);
  }
  return cpu::make_matrix_kernels(pattern, blocks);
}

std::string size_in_words(const Pattern& pattern) {
  return std::to_string(pattern.n) +
         (pattern.square() ? "" : " x " + std::to_string(pattern.columns));
}

void require_room(const Pattern& destination, const Pattern& source) {
  const PatternView room = destination.host_view();
  for (int k = 0; k < source.slots(); ++k) {
    if (source.slot_row[k] == kPadding) continue;
    const int entry = room.find(source.slot_row[k], source.slot_column[k]);
    require(entry >= 0 && room.stored(entry), "the source stores entry (", source.slot_row[k], ", ",
            source.slot_column[k], "), which the destination's pattern lacks");
  }
}

}  // namespace

Structure::Structure(std::shared_ptr<const Pattern> pattern, std::int64_t blocks,
                     std::shared_ptr<Executor> executor)
    : pattern_(std::move(pattern)),
      has_implicit_diagonal_(pattern_->has_implicit_diagonal()),
      shape_(checked_shape(blocks, *pattern_)),
      executor_(std::move(executor)),
      tables_(tables_of(*pattern_, executor_)),
      kernels_(make_kernels(*pattern_, shape_.blocks, executor_)) {}

Structure::Structure(Pattern pattern, std::int64_t blocks, std::shared_ptr<Executor> executor)
    : Structure(std::make_shared<const Pattern>(std::move(pattern)), blocks, std::move(executor)) {}

void Structure::require_square(const char* who) const {
  require(pattern_->square(), who, " needs a square matrix, but this one is ", pattern_->n, " x ",
          pattern_->columns);
}

std::vector<double> Structure::download_block(const MatrixView& a, std::int64_t block) const {
  std::vector<double> values(pattern_->slots());
  executor_->download(values.data(), a.block_values(block), sizeof(double) * values.size());
  return values;
}

Matrix::Matrix(Buffer<double> values, std::shared_ptr<Structure> structure)
    : structure_(std::move(structure)),
      values_(std::move(values)),
      port_(structure_->executor(), structure_->shape().length(),
            std::int64_t{structure_->shape().blocks} * structure_->pattern().columns) {
  const std::size_t scratch_size = structure_->kernels().scratch_size();
  if (scratch_size > 0) scratch_ = Buffer<double>(structure_->executor(), scratch_size);
}

Matrix::Matrix(const std::shared_ptr<Structure>& structure)
    : Matrix(Buffer<double>(structure->executor(), structure->shape().blocks,
                            structure->pattern().slots()),
             structure) {
  values_.zero();  // through the executor, which in an estimate of memory only pretends
}

Matrix::Matrix(const std::shared_ptr<Structure>& structure, double* values,
               double implicit_diagonal)
    : Matrix(Buffer<double>::borrowed(
                 values, std::size_t{1} * structure->shape().blocks * structure->pattern().slots()),
             structure) {
  implicit_diagonal_ = implicit_diagonal;
}

void Matrix::set_values(const double* host) {
  structure_->executor()->copy(data(), host, values_.bytes());
  structure_->executor()->wait();
  implicit_diagonal_ = 0;
}

void Matrix::get_values(double* host) const {
  structure_->executor()->download(host, data(), values_.bytes());
}

void Matrix::zero() {
  structure_->kernels().zero(data());
  implicit_diagonal_ = 0;
}

bool Matrix::admit(const Matrix& other) {
  if (other.structure_ == structure_) return true;
  if (other.structure_ == admitted_.lock()) return admitted_lines_up_;

  const Pattern& mine = structure_->pattern();
  const Pattern& theirs = other.structure_->pattern();
  const int my_blocks = structure_->shape().blocks;
  const int their_blocks = other.structure_->shape().blocks;
  if (my_blocks != their_blocks || mine.n != theirs.n || mine.columns != theirs.columns) {
    fail(Fault::bad_argument, "the destination has ", my_blocks, " blocks of size ",
         size_in_words(mine), ", but the source has ", their_blocks, " of size ",
         size_in_words(theirs));
  }
  require(structure_->executor()->device() == other.structure_->executor()->device(),
          "the two matrices are not in the memory of the same host or device");
  const bool lines_up = mine.same_slots(theirs);
  if (!lines_up) require_room(mine, theirs);
  admitted_ = other.structure_;
  admitted_lines_up_ = lines_up;
  return lines_up;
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
  if (!admit(other)) {
    zero();
    return scale_add(1, other);
  }
  reading(other, [&](const MatrixKernels& kernels) { kernels.copy(other.data(), data()); });
  implicit_diagonal_ = other.implicit_diagonal_;
}

void Matrix::scale_add(double c, const Matrix& other) {
  const bool lines_up = admit(other);
  reading(other, [&](const MatrixKernels& kernels) {
    if (lines_up) return kernels.scale_add(c, data(), other.data());
    kernels.scale_add_subset(c, structure_->pattern_view(), data(), other.view());
  });
  implicit_diagonal_ = c * implicit_diagonal_ + other.implicit_diagonal_;
}

void Matrix::scale_add_identity(double c) {
  structure_->require_square("adding the identity");
  structure_->kernels().scale_add_identity(c, data());
  implicit_diagonal_ = c * implicit_diagonal_ + 1;
}

void Matrix::multiply(double alpha, N_Vector x, double beta, N_Vector y) {
  const VectorData input = port_.locate_input(x, "x");
  const VectorData output = port_.locate(y, "y");
  require(input.values != output.values, "x and y must be different vectors");
  port_.update(input, output, beta != 0, [&](const double* from, double* to) {
    queue_product({{alpha, beta}, 1, {{from, to}}});
  });
}

void Matrix::multiply_many(int count, double alpha, const N_Vector* x, double beta,
                           const N_Vector* y) {
  const std::vector<VectorPair> pairs = port_.locate_pairs(count, {x, "x"}, {y, "y"}, false);
  Operands waiting{{alpha, beta}};
  port_.update_all(pairs, beta != 0, [&](const double* from, double* to, bool urgent) {
    waiting.pairs[waiting.count++] = {from, to};
    if (!urgent && waiting.count < Operands::kMost) return;
    queue_product(waiting);
    waiting.count = 0;
  });
}

void Matrix::queue_product(const Operands& operands) {
  MatrixView a = view();
  if (!structure_->has_implicit_diagonal()) a.implicit_diagonal = 0;
  structure_->kernels().multiply(a, structure_->shape(), operands, scratch_.data());
}

}  // namespace sungpu
