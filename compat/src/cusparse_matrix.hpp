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

  // With arrays of zeros. The type is SUNMAT_CUSPARSE_CSR or SUNMAT_CUSPARSE_BCSR.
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

  // Queued on the stream. An array that is null is skipped.
  void upload_pattern(const int* rowptr, const int* colind);
  void download_pattern(int* rowptr, int* colind) const;

  // A clone has the shape, the stream and the flag, but no pattern.
  std::shared_ptr<CusparseMatrix> clone() const;
  void zero();
  void assign(const CusparseMatrix& source);

 private:
  // Whether the arrays can be taken to hold pattern_ without a look.
  bool trusted() const { return seen_ && fixed_ && !borrowed_; }
  void read_pattern();

  int type_;
  bool borrowed_;
  Buffer<double> values_;
  Buffer<int> rowptr_, colind_;
  cusparseMatDescr_t descriptor_ = nullptr;

  bool fixed_ = false;
  std::shared_ptr<const Pattern> pattern_;  // the last valid one
  bool seen_ = false;                       // in the arrays, since the interface last wrote to them
};

}  // namespace sungpu::compat
