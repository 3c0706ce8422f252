#include "compat/cusparse_matrix.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "matrix/pattern_cache.hpp"

namespace sungpu::compat {
namespace {

// Checks the number of values that rowptr gives against the allocated number. A matrix of one block
// may leave the end of its arrays unused. A matrix of several blocks may not, because each block's
// values must start directly after those of the previous block.
void check_count(const Shape& shape, int count) {
  require(count != 0 || shape.slots == 0, "the matrix has no pattern: upload one, and note that  ",
          "SUNMatZero erases it unless SUNMatrix_cuSparse_SetFixedPattern was called");
  require(count == shape.slots || (shape.blocks == 1 && count < shape.slots), "rowptr ends at ",
          count, " after row ", shape.rows - 1, ", but a block has ", shape.slots, " values");
}

std::shared_ptr<const Pattern> pattern_of(const Shape& shape, const std::vector<int>& rowptr,
                                          const std::vector<int>& colind) {
  // If rowptr does not start at 0, the count is not checked: from_compressed() refuses such a
  // rowptr before it reads any column index.
  if (rowptr.front() == 0) check_count(shape, rowptr.back());
  const std::vector<sunindextype> pointers(rowptr.begin(), rowptr.end());
  const std::vector<sunindextype> indices(colind.begin(), colind.end());
  return cached::from_compressed(
      {Format::csr, shape.rows, shape.columns, pointers.data(), indices.data()});
}

}  // namespace

CusparseMatrix::CusparseMatrix(int type, const Shape& shape,
                               const std::shared_ptr<Executor>& executor)
    : LegacyMatrix(shape, executor),
      type_(type),
      borrowed_(false),
      values_(executor, shape.blocks, shape.slots),
      rowptr_(executor, std::size_t{1} + shape.rows),
      colind_(executor, shape.slots) {
  values_.zero();
  rowptr_.zero();
  colind_.zero();
  // We wait for the zeroing, because programs rely on being able to use a new matrix's arrays on
  // any stream at once, as they can with SUNDIALS' own matrix.
  executor->wait();
}

CusparseMatrix::CusparseMatrix(const Borrowed& arrays, const Shape& shape,
                               std::shared_ptr<Executor> executor)
    : LegacyMatrix(shape, std::move(executor)),
      type_(SUNMAT_CUSPARSE_CSR),
      borrowed_(true),
      values_(Buffer<double>::borrowed(non_null(arrays.values, "data"), shape.slots)),
      rowptr_(
          Buffer<int>::borrowed(non_null(arrays.rowptr, "rowptrs"), std::size_t{1} + shape.rows)),
      colind_(Buffer<int>::borrowed(non_null(arrays.colind, "colind"), shape.slots)),
      descriptor_(non_null(arrays.descriptor, "mat_descr")) {
  require(cusparseGetMatIndexBase(descriptor_) == CUSPARSE_INDEX_BASE_ZERO,
          "mat_descr must have CUSPARSE_INDEX_BASE_ZERO");
}

CusparseMatrix::~CusparseMatrix() {
  if (!borrowed_ && descriptor_ != nullptr) cusparseDestroyMatDescr(descriptor_);
}

// The descriptor is created on first use. It keeps cuSPARSE's default settings, which describe a
// general matrix with zero-based indices.
cusparseMatDescr_t CusparseMatrix::descriptor() {
  if (descriptor_ == nullptr && cusparseCreateMatDescr(&descriptor_) != CUSPARSE_STATUS_SUCCESS) {
    fail(Fault::external, "cuSPARSE could not create a descriptor");
  }
  return descriptor_;
}

std::shared_ptr<const Pattern> CusparseMatrix::pattern() {
  if (!trusted()) read_pattern();
  return pattern_;
}

void CusparseMatrix::read_pattern() {
  require(!executor()->capturing(), "the pattern cannot be read while the stream is captured: ",
          "fix it, and use the matrix once beforehand");
  seen_ = false;
  std::vector<int> rowptr(rowptr_.size());
  std::vector<int> colind(colind_.size());
  // The copy below would wait for the stream anyway, but it would occupy CUDA's staging buffer
  // while it waited. We therefore wait before we start the copy.
  executor()->wait();
  download_pattern(rowptr.data(), colind.data());
  executor()->wait();

  const bool same =
      pattern_ && pattern_->pointers == rowptr &&
      std::equal(pattern_->slot_column.begin(), pattern_->slot_column.end(), colind.begin());
  if (!same) pattern_ = pattern_of(shape(), rowptr, colind);
  seen_ = true;
}

// The user may have rewritten the index arrays while the pattern was not fixed. A change of this
// setting therefore makes pattern() read the arrays again.
void CusparseMatrix::set_fixed(bool fixed) {
  if (fixed != fixed_) doubt_pattern();
  fixed_ = fixed;
}

void CusparseMatrix::upload_pattern(const int* rowptr, const int* colind) {
  if (rowptr == nullptr && colind == nullptr) return;
  touch();
  doubt_pattern();
  if (rowptr != nullptr) executor()->copy(rowptr_.data(), rowptr, rowptr_.bytes());
  if (colind != nullptr) executor()->copy(colind_.data(), colind, colind_.bytes());
}

void CusparseMatrix::download_pattern(int* rowptr, int* colind) const {
  if (rowptr != nullptr) executor()->copy(rowptr, rowptr_.data(), rowptr_.bytes());
  if (colind != nullptr) executor()->copy(colind, colind_.data(), colind_.bytes());
}

std::shared_ptr<CusparseMatrix> CusparseMatrix::clone() const {
  auto twin = std::make_shared<CusparseMatrix>(type_, shape(), make_executor_like(*executor()));
  twin->fixed_ = fixed_;
  return twin;
}

void CusparseMatrix::zero() {
  zero_values();
  if (fixed_) return;
  executor()->zero(rowptr_.data(), rowptr_.bytes());
  executor()->zero(colind_.data(), colind_.bytes());
}

void CusparseMatrix::assign(const CusparseMatrix& source) {
  copy_values(source);
  doubt_pattern();
  executor()->copy(rowptr_.data(), source.rowptr(), source.rowptr_.bytes());
  executor()->copy(colind_.data(), source.colind(), source.colind_.bytes());
  if (source.trusted()) {
    pattern_ = source.pattern_;
    seen_ = true;
  }
}

}  // namespace sungpu::compat
