// Makes SUNDIALS' cuSPARSE matrices and batched QR solvers, for blocks with one CSR pattern.
#pragma once

#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#include <sunmatrix/sunmatrix_cusparse.h>

#include <memory>
#include <utility>
#include <vector>

#include "support/handles.hpp"

namespace sungpu::kinetics {

// The matrices and solvers borrow this object's library handles, so it must outlive them.
class BatchQr {
 public:
  BatchQr(std::vector<int> rowptr, std::vector<int> colind, cudaStream_t stream)
      : rowptr_(std::move(rowptr)), colind_(std::move(colind)) {
    cusparseHandle_t sparse = nullptr;
    support::check(cusparseCreate(&sparse), "start cuSPARSE");
    sparse_handle_.reset(sparse, cusparseDestroy);
    support::check(cusparseSetStream(sparse, stream), "give cuSPARSE its stream");

    cusolverSpHandle_t solver = nullptr;
    support::check(cusolverSpCreate(&solver), "start cuSOLVER");
    solver_handle_.reset(solver, cusolverSpDestroy);
    support::check(cusolverSpSetStream(solver, stream), "give cuSOLVER its stream");
  }

  // The upload of the pattern may still be queued on the stream when this function returns.
  support::Matrix make_matrix(int blocks, SUNContext context) {
    const int n = static_cast<int>(rowptr_.size()) - 1;
    support::Matrix A = support::own(
        SUNMatrix_cuSparse_NewBlockCSR(blocks, n, n, rowptr_.back(), sparse_handle_.get(), context),
        "the cuSPARSE matrix");
    support::check(SUNMatrix_cuSparse_SetFixedPattern(A.get(), SUNTRUE), "fix the pattern");
    support::check(
        SUNMatrix_cuSparse_CopyToDevice(A.get(), nullptr, rowptr_.data(), colind_.data()),
        "upload the pattern");
    return A;
  }

  support::LinearSolver make_solver(N_Vector y, SUNMatrix A) const {
    return support::own(SUNLinSol_cuSolverSp_batchQR(y, A, solver_handle_.get(), y->sunctx),
                        "the batchQR solver");
  }

 private:
  std::vector<int> rowptr_, colind_;
  std::shared_ptr<cusparseContext> sparse_handle_;
  std::shared_ptr<cusolverSpContext> solver_handle_;
};

}  // namespace sungpu::kinetics
