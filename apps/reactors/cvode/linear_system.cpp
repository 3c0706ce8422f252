#include "reactors/cvode/linear_system.hpp"

#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "reactors/cvode/dense_lu.hpp"
#include "support/stream.hpp"

#if KINETICS_HAVE_BATCH_QR
#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#include <sunmatrix/sunmatrix_cusparse.h>

#include "core/cuda/calls.hpp"
#endif

namespace kinetics {
namespace {

using support::check;
using support::own;

LinearSystem make_gpuchol(sungpu::MemorySpace space, const std::vector<int>& row_start,
                          const std::vector<int>& column, N_Vector y) {
  const auto n = static_cast<sunindextype>(row_start.size() - 1);
  const std::vector<sunindextype> rowptr(row_start.begin(), row_start.end());
  const std::vector<sunindextype> colind(column.begin(), column.end());
  LinearSystem system;
  system.matrix = own(SUNMatrix_GpuSparseWithMemHelp(N_VGetLength(y) / n, n, rowptr.data(),
                                                     colind.data(), sungpu::memory_type(space),
                                                     nullptr, support::stream_of(y), y->sunctx));
  system.solver = own(SUNLinSol_GpuChol(y, system.matrix.get(), y->sunctx));
  system.values_of = SUNMatrix_GpuSparse_Data;
  return system;
}

#if SUPPORT_HAVE_DEVICE
LinearSystem make_dense(int n, N_Vector y) {
  LinearSystem system;
  system.matrix = own(SUNMatrix_GpuSparseDense(N_VGetLength(y) / n, n, SUNMEMTYPE_DEVICE, nullptr,
                                               support::stream_of(y), y->sunctx));
  system.solver = make_dense_lu(y, n);
  system.values_of = SUNMatrix_GpuSparse_Data;
  return system;
}
#endif

#if KINETICS_HAVE_BATCH_QR
struct CudaHandles {
  CudaHandles() = default;
  CudaHandles(const CudaHandles&) = delete;
  CudaHandles& operator=(const CudaHandles&) = delete;
  ~CudaHandles() {
    if (solver != nullptr) cusolverSpDestroy(solver);
    if (sparse != nullptr) cusparseDestroy(sparse);
  }

  cusparseHandle_t sparse = nullptr;
  cusolverSpHandle_t solver = nullptr;
};

LinearSystem make_batch_qr(std::vector<int> rowptr, std::vector<int> colind, N_Vector y) {
  const int n = static_cast<int>(rowptr.size()) - 1;
  const int cells = N_VGetLength(y) / n;
  if (cells > std::numeric_limits<int>::max() / rowptr.back()) {
    throw std::runtime_error("batchQR cannot index so many values; use a smaller --batch-size");
  }
  const auto handles = std::make_shared<CudaHandles>();
  check(cusparseCreate(&handles->sparse), "start cuSPARSE");
  check(cusolverSpCreate(&handles->solver), "start cuSOLVER");
  auto* stream = static_cast<cudaStream_t>(support::stream_of(y));
  check(cusparseSetStream(handles->sparse, stream), "give cuSPARSE its stream");
  check(cusolverSpSetStream(handles->solver, stream), "give cuSOLVER its stream");

  LinearSystem system;
  system.library_handles = handles;
  system.matrix =
      own(SUNMatrix_cuSparse_NewBlockCSR(cells, n, n, rowptr.back(), handles->sparse, y->sunctx),
          "the cuSPARSE matrix");
  check(SUNMatrix_cuSparse_SetFixedPattern(system.matrix.get(), SUNTRUE), "fix the pattern");
  check(SUNMatrix_cuSparse_CopyToDevice(system.matrix.get(), nullptr, rowptr.data(), colind.data()),
        "upload the pattern");
  sungpu::cuda::check(cudaStreamSynchronize(stream), "upload the pattern");
  system.solver =
      own(SUNLinSol_cuSolverSp_batchQR(y, system.matrix.get(), handles->solver, y->sunctx),
          "the batchQR solver");
  system.values_of = SUNMatrix_cuSparse_Data;
  return system;
}
#endif

}  // namespace

void require_solver(SolverKind kind, sungpu::MemorySpace space) {
  if (kind == SolverKind::batch_qr && !KINETICS_HAVE_BATCH_QR) {
    throw std::runtime_error("this build's SUNDIALS has no batchQR solver");
  }
  if (kind != SolverKind::gpuchol && space != sungpu::MemorySpace::device) {
    throw std::runtime_error(std::string(kind == SolverKind::dense ? "dense LU" : "batchQR") +
                             " needs the cuda back end");
  }
}

LinearSystem make_linear_system(SolverKind kind, sungpu::MemorySpace space,
                                const std::vector<int>& row_start, const std::vector<int>& column,
                                N_Vector y) {
  require_solver(kind, space);
#if KINETICS_HAVE_BATCH_QR
  if (kind == SolverKind::batch_qr) return make_batch_qr(row_start, column, y);
#endif
#if SUPPORT_HAVE_DEVICE
  if (kind == SolverKind::dense) return make_dense(static_cast<int>(row_start.size()) - 1, y);
#endif
  return make_gpuchol(space, row_start, column, y);
}

}  // namespace kinetics
