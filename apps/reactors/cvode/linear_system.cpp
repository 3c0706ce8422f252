#include "reactors/cvode/linear_system.hpp"

#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "reactors/cvode/dense_lu.hpp"
#include "support/stream.hpp"

#if KINETICS_HAVE_BATCH_QR
#include "core/cuda/calls.hpp"
#include "reactors/cvode/batch_qr.hpp"
#endif

namespace sungpu::kinetics {
namespace {

using support::own;

LinearSystem make_gpuchol(MemorySpace space, const std::vector<int>& row_start,
                          const std::vector<int>& column, N_Vector y) {
  const auto n = static_cast<sunindextype>(row_start.size() - 1);
  const std::vector<sunindextype> rowptr(row_start.begin(), row_start.end());
  const std::vector<sunindextype> colind(column.begin(), column.end());
  LinearSystem system;
  system.matrix = own(SUNMatrix_GpuSparseWithMemHelp(N_VGetLength(y) / n, n, rowptr.data(),
                                                     colind.data(), memory_type(space), nullptr,
                                                     support::stream_of(y), y->sunctx));
  system.solver = own(SUNLinSol_GpuChol(y, system.matrix.get(), y->sunctx));
  return system;
}

#if SUPPORT_HAVE_DEVICE
LinearSystem make_dense(int n, N_Vector y) {
  LinearSystem system;
  system.matrix = own(SUNMatrix_GpuSparseDense(N_VGetLength(y) / n, n, SUNMEMTYPE_DEVICE, nullptr,
                                               support::stream_of(y), y->sunctx));
  system.solver = make_dense_lu(y, n);
  return system;
}
#endif

#if KINETICS_HAVE_BATCH_QR
LinearSystem make_batch_qr(const std::vector<int>& rowptr, const std::vector<int>& colind,
                           N_Vector y) {
  const int n = static_cast<int>(rowptr.size()) - 1;
  const int cells = N_VGetLength(y) / n;
  if (cells > std::numeric_limits<int>::max() / rowptr.back()) {
    throw std::runtime_error("batchQR cannot index so many values; use a smaller --batch-size");
  }
  auto* stream = static_cast<cudaStream_t>(support::stream_of(y));
  const auto batch_qr = std::make_shared<BatchQr>(rowptr, colind, stream);
  LinearSystem system;
  system.library_handles = batch_qr;
  system.matrix = batch_qr->make_matrix(cells, y->sunctx);
  cuda::check(cudaStreamSynchronize(stream), "upload the pattern");
  system.solver = batch_qr->make_solver(y, system.matrix.get());
  system.values_of = SUNMatrix_cuSparse_Data;
  return system;
}
#endif

}  // namespace

void require_solver(SolverKind kind, MemorySpace space) {
  if (kind == SolverKind::batch_qr && !KINETICS_HAVE_BATCH_QR) {
    throw std::runtime_error("this build's SUNDIALS has no batchQR solver");
  }
  if (kind != SolverKind::gpuchol && space != MemorySpace::device) {
    throw std::runtime_error(std::string(kind == SolverKind::dense ? "dense LU" : "batchQR") +
                             " needs the cuda back end");
  }
}

LinearSystem make_linear_system(SolverKind kind, MemorySpace space,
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

}  // namespace sungpu::kinetics
