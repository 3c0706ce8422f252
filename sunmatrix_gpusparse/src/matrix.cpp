#include "matrix/matrix.hpp"

#include <cassert>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace sungpu {
namespace {

Tables<PatternView> tables_of(const Pattern& pattern, const std::shared_ptr<Executor>& executor) {
  const auto build = [&](PatternView& view, TableUpload& upload) {
    pattern.bind(view, [&](const int*& pointer, const std::vector<int>& array) {
      upload.add(pointer, array);
    });
  };
  return {executor, {pattern.serial}, build};
}

std::string size_in_words(const Pattern& pattern) {
  return std::to_string(pattern.n) +
         (pattern.square() ? "" : " x " + std::to_string(pattern.columns));
}

void require_stored_in(const Pattern& destination, const Pattern& source) {
  const PatternView target = destination.host_view();
  for (int k = 0; k < source.slots(); ++k) {
    if (source.slot_row[k] == kPadding) continue;
    const int entry = target.find(source.slot_row[k], source.slot_column[k]);
    require(entry >= 0 && target.stored(entry), "the source stores entry (", source.slot_row[k],
            ", ", source.slot_column[k], "), which the destination's pattern lacks");
  }
}

}  // namespace

BatchShape checked_shape(std::int64_t blocks, std::int64_t rows, std::int64_t columns) {
  constexpr int kMostBlocks = std::numeric_limits<int>::max();
  require(blocks >= 1, "the number of blocks must be at least 1, not ", blocks);
  require(blocks <= kMostBlocks, blocks, " blocks exceed the limit of ", kMostBlocks);
  require(blocks == 1 || rows == columns, "a batch needs square blocks, but these are ", rows,
          " x ", columns);
  require(rows <= std::numeric_limits<sunindextype>::max() / blocks, blocks, " blocks of ", rows,
          " rows do not fit this SUNDIALS' ", 8 * sizeof(sunindextype), "-bit sunindextype");
  return {static_cast<int>(blocks), static_cast<int>(rows)};
}

Structure::Structure(std::shared_ptr<const Pattern> pattern, std::int64_t blocks,
                     std::shared_ptr<Executor> executor)
    : pattern_(std::move(pattern)),
      has_implicit_diagonal_(pattern_->has_implicit_diagonal()),
      shape_(checked_shape(blocks, pattern_->n, pattern_->columns)),
      executor_(std::move(executor)),
      tables_(tables_of(*pattern_, executor_)),
      kernels_(
          SUNGPU_FOR_BACKEND(*executor_, make_matrix_kernels)(*pattern_, shape_.blocks, executor_)),
      norm_(std::make_shared<BlockNorm>(shape_, executor_)) {}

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

Matrix::Matrix(std::shared_ptr<Values> values, std::shared_ptr<Structure> structure)
    : structure_(std::move(structure)),
      values_(std::move(values)),
      vectors_(structure_->executor(), structure_->shape().length(),
               std::int64_t{structure_->shape().blocks} * structure_->pattern().columns) {
  const std::size_t workspace_size = structure_->kernels().workspace_size();
  if (workspace_size > 0) workspace_ = Buffer<double>(structure_->executor(), workspace_size);
}

Matrix::Matrix(const std::shared_ptr<Structure>& structure)
    : Matrix(zeros(*structure), structure) {}

Matrix::Matrix(const std::shared_ptr<Structure>& structure, double* values,
               double implicit_diagonal)
    : Matrix(std::make_shared<Values>(), structure) {
  values_->stored = Buffer<double>::borrowed(
      values, std::size_t{1} * structure->shape().blocks * structure->pattern().slots());
  values_->implicit_diagonal = implicit_diagonal;
}

Matrix Matrix::clone() const {
  return {saves_in_place_ ? nullptr : zeros(*structure_), structure_};
}

std::shared_ptr<Matrix::Values> Matrix::zeros(const Structure& structure) {
  auto values = std::make_shared<Values>();
  values->stored =
      Buffer<double>(structure.executor(), structure.shape().blocks, structure.pattern().slots());
  // The values are zeroed through the executor, not by a kernel. A memory estimate runs this code
  // with an executor that only counts allocations, and a kernel would write to memory that does not
  // exist.
  values->stored.zero();
  return values;
}

Matrix::Values& Matrix::values() const {
  if (!values_) values_ = zeros(*structure_);
  return *values_;
}

Matrix::Values& Matrix::values_to_change(Stage next) {
  stage_ = next;
  deferred_scale_.reset();
  ++values().version;
  return *values_;
}

std::size_t Matrix::bytes() const {
  return (values_ ? values_->stored.bytes() : 0) + workspace_.bytes() + vectors_.bytes() +
         structure_->bytes();
}

double* Matrix::expose_data() {
  values().exposed = true;
  return data();
}

void Matrix::set_values(const double* host) {
  Values& changed = values_to_change(Stage::other);
  changed.stored.upload(host);
  changed.implicit_diagonal = 0;
}

void Matrix::get_values(double* host) const { values().stored.download(host); }

void Matrix::zero() {
  values_to_change(Stage::other).implicit_diagonal = 0;
  structure_->kernels().zero(data());
}

std::function<void()> Matrix::eraser() const {
  values();
  return [weak_values = std::weak_ptr(values_), weak_structure = std::weak_ptr(structure_)] {
    const std::shared_ptr<Values> alive = weak_values.lock();
    if (!alive) return;
    ++alive->version;
    alive->implicit_diagonal = 0;
    weak_structure.lock()->kernels().zero(alive->stored.data());
  };
}

// Handles a SUNMatCopy with which an integrator merely saves or restores its Jacobian, by sharing
// the values rather than copying them; see save_jacobians_in_place(). Returns true if this was such
// a copy, and false if the caller still has to copy the values.
bool Matrix::share_jacobian(const Matrix& source) {
  const bool shares = values_ && values_ == source.values_;
  if (source.stage_ == Stage::evaluated && source.structure_ == structure_ &&
      (shares || !values_)) {
    values_ = source.values_;
    saved_version_ = values_->version;
    source.stage_ = Stage::shared;
    return true;
  }
  if (shares && saves_in_place_) {
    stage_ = source.saved_version_ == values_->version ? Stage::shared : Stage::shared_but_lost;
    return true;
  }
  // If the Jacobian was filled without a call of note_new_jacobian(), this is an ordinary copy. The
  // destination must then stop sharing the source's values, and get its own memory.
  if (shares) values_.reset();
  return false;
}

std::optional<double> Matrix::take_deferred_scale() {
  const std::optional<double> scale = std::exchange(deferred_scale_, std::nullopt);
  if (scale && std::exchange(stage_, Stage::summed) == Stage::shared_but_lost) {
    fail(Fault::bad_block, "the saved Jacobian was overwritten, and must be evaluated again");
  }
  return scale;
}

// Refuses a sum that might use a stale *implicit diagonal*, the value of the diagonal entries that
// the pattern does not store. An earlier sum may have made that value nonzero. A caller who then
// writes a new matrix through the data pointer does not reset the value, and we cannot detect such
// a write. The caller has to call SUNMatZero first.
void Matrix::require_fresh_diagonal(double c) const {
  if (!values().exposed || !structure_->has_implicit_diagonal() ||
      c * values_->implicit_diagonal == 0 || stage_ == Stage::copied) {
    return;
  }
  const PatternView pattern = structure_->pattern().host_view();
  int row = 0;
  while (pattern.stored(pattern.diagonal[row])) ++row;
  fail(Fault::bad_argument, "the diagonal entry of row ", row, " is not stored, and still has the ",
       "value that an earlier sum gave it; call SUNMatZero before writing new values through the ",
       "data pointer, or store the whole diagonal");
}

bool Matrix::admit(const Matrix& other) {
  if (other.structure_ == structure_) return true;
  if (other.structure_ == admitted_.lock()) return admitted_has_same_slots_;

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
  const bool same_slots = mine.same_slots(theirs);
  if (!same_slots) require_stored_in(mine, theirs);
  admitted_ = other.structure_;
  admitted_has_same_slots_ = same_slots;
  return same_slots;
}

void Matrix::assign(const Matrix& other) {
  if (&other == this || share_jacobian(other)) return;
  if (admit(other)) {
    in_order_with(*other.structure_->executor(), *structure_->executor(),
                  [&] { structure_->kernels().copy(other.data(), data()); });
  } else {
    zero();
    scale_add(1, other);
  }
  values_to_change(Stage::copied).implicit_diagonal = other.values().implicit_diagonal;
  if (other.values_->implicit_diagonal == 0) other.stage_ = Stage::copied;
}

// Updates `stage_` and the value of the diagonal entries that are not stored. It is called after
// the stored values have been scaled by c and another matrix has been added to them.
void Matrix::note_sum(double c, double added_diagonal) {
  Values& changed = values_to_change(stage_ == Stage::copied ? Stage::summed : Stage::other);
  changed.implicit_diagonal = c * changed.implicit_diagonal + added_diagonal;
}

void Matrix::scale_add(double c, const Matrix& other) {
  require(!defers_sum(),
          "the fused set-up takes no mass matrix; attach the solver with ARKODE's own "
          "SetLinearSolver and SetJacFn");
  const bool same_slots = admit(other);
  require_fresh_diagonal(c);
  const MatrixKernels& kernels = structure_->kernels();
  in_order_with(*other.structure_->executor(), *structure_->executor(), [&] {
    if (same_slots) return kernels.scale_add(c, data(), other.data());
    kernels.scale_add_subset(c, structure_->pattern_view(), data(), other.view());
  });
  note_sum(c, other.values().implicit_diagonal);
}

void Matrix::scale_add_identity(double c) {
  structure_->require_square("adding the identity");
  if (defers_sum()) {
    deferred_scale_ = c;
    return;
  }
  require_fresh_diagonal(c);
  structure_->kernels().scale_add_identity(c, data());
  note_sum(c, 1);
}

void Matrix::multiply(double alpha, N_Vector x, double beta, N_Vector y) {
  const VectorData input = vectors_.locate_input(x, "x");
  const VectorData output = vectors_.locate(y, "y");
  require(input.values != output.values, "x and y must be different vectors");
  vectors_.update(input, output, beta != 0, [&](const double* from, double* to) {
    queue_product({{alpha, beta}, 1, {{from, to}}});
  });
}

void Matrix::multiply_many(int count, double alpha, const N_Vector* x, double beta,
                           const N_Vector* y) {
  const std::vector<VectorPair> pairs = vectors_.locate_pairs(count, {x, "x"}, {y, "y"}, false);
  Operands waiting{{alpha, beta}};
  vectors_.update_all(pairs, beta != 0, [&](const double* from, double* to, bool urgent) {
    waiting.pairs[waiting.count++] = {from, to};
    if (!urgent && waiting.count < Operands::kMost) return;
    queue_product(waiting);
    waiting.count = 0;
  });
}

void Matrix::queue_product(const Operands& operands) {
  assert(operands.count >= 1 && operands.count <= Operands::kMost);
  MatrixView a = view();
  if (!structure_->has_implicit_diagonal()) a.implicit_diagonal = 0;
  structure_->kernels().multiply(a, structure_->shape(), operands, workspace_.data());
}

}  // namespace sungpu
