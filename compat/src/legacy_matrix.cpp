#include "compat/legacy_matrix.hpp"

#include <utility>

namespace sungpu::compat {
namespace {

int checked(std::int64_t count, int least, const char* what) {
  require(count >= least, "the number of ", what, " must be at least ", least, ", not ", count);
  return narrowed<int>(count, what);
}

}  // namespace

Shape::Shape(std::int64_t nblocks, std::int64_t block_rows, std::int64_t block_columns,
             std::int64_t block_slots)
    : blocks(checked(nblocks, 1, "blocks")),
      rows(checked(block_rows, 1, "rows")),
      columns(checked(block_columns, 1, "columns")),
      slots(checked(block_slots, 0, "values in a block")) {
  constexpr std::int64_t kMostValues = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(double);
  require(all_slots() <= kMostValues, all_slots(), " values exceed the address space");
  checked_shape(blocks, rows, columns);
}

Matrix Adapter::around(LegacyMatrix& matrix) {
  std::shared_ptr<const Pattern> pattern = matrix.pattern();
  if (!structure_ || &structure_->pattern() != pattern.get()) {
    structure_ = std::make_shared<Structure>(std::move(pattern), matrix.shape().blocks, executor_);
  }
  return {structure_, matrix.values(), matrix.implicit_diagonal()};
}

double* LegacyMatrix::block(std::int64_t k) const {
  require(k >= 0 && k < shape_.blocks, "there is no block ", k, " among ", shape_.blocks);
  return values() + k * shape_.slots;
}

void LegacyMatrix::upload_values(const double* host) {
  touch();
  executor()->copy(values(), host, shape_.bytes());
  implicit_diagonal_ = 0;
}

void LegacyMatrix::download_values(double* host) const {
  executor()->copy(host, values(), shape_.bytes());
}

void LegacyMatrix::zero_values() {
  touch();
  executor()->zero(values(), shape_.bytes());
  implicit_diagonal_ = 0;
}

void LegacyMatrix::copy_values(const LegacyMatrix& source) {
  const Shape& from = source.shape_;
  require(
      from.blocks == shape_.blocks && from.rows == shape_.rows && from.columns == shape_.columns,
      "the destination has ", shape_.blocks, " blocks of ", shape_.rows, " x ", shape_.columns,
      ", but the source has ", from.blocks, " of ", from.rows, " x ", from.columns);
  require(from.slots == shape_.slots || (from.blocks == 1 && from.slots < shape_.slots),
          "the destination has ", shape_.slots, " values in a block, but the source has ",
          from.slots);
  if (from.slots < shape_.slots) zero_values();
  touch();
  executor()->copy(values(), source.values(), from.bytes());
  implicit_diagonal_ = source.implicit_diagonal_;
}

void LegacyMatrix::scale_add(double c, LegacyMatrix& other) {
  Matrix sum = adapter_.around(*this);
  sum.scale_add(c, other.adapter_.around(other));
  note_result(sum);
}

void LegacyMatrix::scale_add_identity(double c) {
  Matrix sum = adapter_.around(*this);
  sum.scale_add_identity(c);
  note_result(sum);
}

// Records, after a sum, the *implicit diagonal*: the value of the diagonal entries that the pattern
// does not store. If the pattern stores the whole diagonal, 0 is recorded instead. Otherwise a
// stale value would take effect if the user later changed to a pattern with gaps in its diagonal.
void LegacyMatrix::note_result(const Matrix& result) {
  touch();
  implicit_diagonal_ =
      result.structure()->has_implicit_diagonal() ? result.view().implicit_diagonal : 0;
}

}  // namespace sungpu::compat
