// The matrix behind SUNMatrix_cuSparse: CSR arrays that the user may rewrite at any time.
#pragma once

#include <sunmatrix/sunmatrix_cusparse.h>

#include <memory>
#include <variant>

#include "compat/legacy_matrix.hpp"

namespace sungpu::compat {

class CusparseMatrix final : public LegacyMatrix {
 public:
  static constexpr SUNMatrix_ID kId = SUNMATRIX_CUSPARSE;
  static constexpr const char* kName = "cuSparse";

  struct Borrowed {
    cusparseMatDescr_t descriptor;
    int *rowptr, *colind;
    double* values;
  };

  // Allocates arrays and zeroes them. The type is SUNMAT_CUSPARSE_CSR or SUNMAT_CUSPARSE_BCSR.
  CusparseMatrix(int type, const Shape& shape, const std::shared_ptr<Executor>& executor);
  CusparseMatrix(const Borrowed& arrays, const Shape& shape, std::shared_ptr<Executor> executor);
  ~CusparseMatrix() override;

  int type() const { return type_; }
  double* values() const override { return values_.data(); }
  int* rowptr() const { return rowptr_.data(); }
  int* colind() const { return colind_.data(); }
  long stored_indices() const { return static_cast<long>(rowptr_.size() + colind_.size()); }
  cusparseMatDescr_t descriptor();
  static std::monostate exposed() { return {}; }

  std::shared_ptr<const Pattern> pattern() override;
  void doubt_pattern() override { seen_ = false; }
  void set_fixed(bool fixed);

  // upload_pattern() and download_pattern() queue their copies on the stream, and do not wait for
  // them. They skip an argument that is null.
  void upload_pattern(const int* rowptr, const int* colind);
  void download_pattern(int* rowptr, int* colind) const;

  // A clone inherits the shape, the stream and the fixed-pattern setting, but not the pattern.
  std::shared_ptr<CusparseMatrix> clone() const;
  void zero();
  void assign(const CusparseMatrix& source);

 private:
  // Whether the index arrays can be assumed to match pattern_ without reading them again.
  bool trusted() const { return seen_ && fixed_ && !borrowed_; }
  void read_pattern();

  int type_;
  bool borrowed_;
  Buffer<double> values_;
  Buffer<int> rowptr_, colind_;
  cusparseMatDescr_t descriptor_ = nullptr;

  bool fixed_ = false;
  std::shared_ptr<const Pattern> pattern_;  // the last valid pattern that was read
  // Whether pattern_ has been checked against the arrays after the last write to them through the C
  // interface.
  bool seen_ = false;
};

}  // namespace sungpu::compat
