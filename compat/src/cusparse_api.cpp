// The C interface of SUNDIALS' cuSPARSE matrix and batched QR solver.

// CUDA 13 deprecates cuSOLVER's sparse handle. We need that handle only to ask for its stream, so
// the warning is switched off.
#define DISABLE_CUSOLVER_DEPRECATED

#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#include <sunmatrix/sunmatrix_cusparse.h>

#include <memory>

#include "compat/cusparse_matrix.hpp"
#include "compat/handles.hpp"

namespace sungpu::compat {
namespace {

using Matrices = MatrixHandle<CusparseMatrix>;

std::shared_ptr<Executor> executor_for(cusparseHandle_t handle) {
  cudaStream_t stream = nullptr;
  require(cusparseGetStream(non_null(handle, "cusp"), &stream) == CUSPARSE_STATUS_SUCCESS,
          "cusp is not a valid cuSPARSE handle");
  return make_executor(SUNMEMTYPE_DEVICE, nullptr, stream);
}

// `arrays` has one of two types. For a matrix that allocates its own arrays, it is
// SUNMAT_CUSPARSE_CSR or SUNMAT_CUSPARSE_BCSR. For a matrix that uses the caller's arrays, it is a
// CusparseMatrix::Borrowed.
template <class Arrays>
std::shared_ptr<CusparseMatrix> make_matrix(const Arrays& arrays, const Shape& shape,
                                            cusparseHandle_t handle) {
  return std::make_shared<CusparseMatrix>(arrays, shape, executor_for(handle));
}

void* stream_of([[maybe_unused]] const SUNCudaExecPolicy* policy) {
#if SUNGPU_HAVE_NVECTOR_CUDA
  return *policy->stream();
#else
  fail(Fault::bad_argument, "execution policies need a SUNDIALS that was built with CUDA");
#endif
}

struct BatchQr {
  static constexpr SUNLinearSolver_ID kId = SUNLINEARSOLVER_CUSOLVERSP_BATCHQR;
  static constexpr const char* kName = "cuSolverSp_batchQR";

  void follow_handle() const {
    if (!core.executor().on_device()) return;
    cudaStream_t stream = nullptr;
    require(
        cusolverSpGetStream(non_null(handle, "cusol_handle"), &stream) == CUSOLVER_STATUS_SUCCESS,
        "cusol_handle is not a valid cuSOLVER handle");
    core.executor().set_stream(stream);
  }

  void setup(SUNMatrix A) {
    follow_handle();
    core.setup(Matrices::of(A));
  }

  // SUNDIALS' own solver factors the matrix in every Solve, so a program may change A without
  // calling Setup. We therefore factor again if A may have changed.
  void solve(SUNMatrix A, N_Vector x, N_Vector b) {
    follow_handle();
    try {
      if (A != nullptr && core.lags_behind(Matrices::of(A))) core.setup(Matrices::of(A));
    } catch (const Error& error) {
      if (error.fault() != Fault::bad_block) throw;  // the solve below reports a bad block
    }
    core.solve(x, b);
  }

  LegacySolver core;
  cusolverSpHandle_t handle;
  const char* description = nullptr;
};

using Solvers = SolverHandle<BatchQr>;

}  // namespace
}  // namespace sungpu::compat

using namespace sungpu;
using namespace sungpu::compat;

SUNMatrix SUNMatrix_cuSparse_NewCSR(int M, int N, int NNZ, cusparseHandle_t cusp,
                                    SUNContext sunctx) {
  return Matrices::construct(__func__, sunctx, [&] {
    return make_matrix(SUNMAT_CUSPARSE_CSR, {1, M, N, NNZ}, cusp);
  });
}

SUNMatrix SUNMatrix_cuSparse_NewBlockCSR(int nblocks, int blockrows, int blockcols, int blocknnz,
                                         cusparseHandle_t cusp, SUNContext sunctx) {
  return Matrices::construct(__func__, sunctx, [&] {
    require(blockrows == blockcols, "the blocks must be square, not ", blockrows, " x ", blockcols);
    return make_matrix(SUNMAT_CUSPARSE_BCSR, {nblocks, blockrows, blockcols, blocknnz}, cusp);
  });
}

SUNMatrix SUNMatrix_cuSparse_MakeCSR(cusparseMatDescr_t mat_descr, int M, int N, int NNZ,
                                     int* rowptrs, int* colind, sunrealtype* data,
                                     cusparseHandle_t cusp, SUNContext sunctx) {
  return Matrices::construct(__func__, sunctx, [&] {
    return make_matrix(CusparseMatrix::Borrowed{mat_descr, rowptrs, colind, data}, {1, M, N, NNZ},
                       cusp);
  });
}

int SUNMatrix_cuSparse_SparseType(SUNMatrix A) {
  return guarded_value(__func__, -1, [&] { return Matrices::of(A).type(); });
}

int SUNMatrix_cuSparse_Rows(SUNMatrix A) {
  return Matrices::size<int>(__func__, A, &Shape::all_rows);
}

int SUNMatrix_cuSparse_Columns(SUNMatrix A) {
  return Matrices::size<int>(__func__, A, &Shape::all_columns);
}

int SUNMatrix_cuSparse_NNZ(SUNMatrix A) {
  return Matrices::size<int>(__func__, A, &Shape::all_slots);
}

int SUNMatrix_cuSparse_NumBlocks(SUNMatrix A) {
  return Matrices::size<int>(__func__, A, &Shape::blocks);
}

int SUNMatrix_cuSparse_BlockRows(SUNMatrix A) {
  return Matrices::size<int>(__func__, A, &Shape::rows);
}

int SUNMatrix_cuSparse_BlockColumns(SUNMatrix A) {
  return Matrices::size<int>(__func__, A, &Shape::columns);
}

int SUNMatrix_cuSparse_BlockNNZ(SUNMatrix A) {
  return Matrices::size<int>(__func__, A, &Shape::slots);
}

// A caller who asks for the values may write to them, so the next two functions mark the matrix as
// changed. The solver then factors the matrix again at its next Solve.
sunrealtype* SUNMatrix_cuSparse_BlockData(SUNMatrix A, int blockidx) {
  return Matrices::pointer(__func__, A, [&](CusparseMatrix& a) {
    a.touch();
    return a.block(blockidx);
  });
}

sunrealtype* SUNMatrix_cuSparse_Data(SUNMatrix A) {
  return Matrices::pointer(__func__, A, [](CusparseMatrix& a) {
    a.touch();
    return a.values();
  });
}

int* SUNMatrix_cuSparse_IndexPointers(SUNMatrix A) {
  return Matrices::pointer(__func__, A, [](const CusparseMatrix& a) { return a.rowptr(); });
}

int* SUNMatrix_cuSparse_IndexValues(SUNMatrix A) {
  return Matrices::pointer(__func__, A, [](const CusparseMatrix& a) { return a.colind(); });
}

cusparseMatDescr_t SUNMatrix_cuSparse_MatDescr(SUNMatrix A) {
  return Matrices::pointer(__func__, A, [](CusparseMatrix& a) { return a.descriptor(); });
}

int SUNMatrix_cuSparse_CopyToDevice(SUNMatrix A, sunrealtype* h_data, int* h_idxptrs,
                                    int* h_idxvals) {
  return Matrices::attempt(__func__, A, [&](CusparseMatrix& a) {
    if (h_data != nullptr) a.upload_values(h_data);
    a.upload_pattern(h_idxptrs, h_idxvals);
  });
}

int SUNMatrix_cuSparse_CopyFromDevice(SUNMatrix A, sunrealtype* h_data, int* h_idxptrs,
                                      int* h_idxvals) {
  return Matrices::attempt(__func__, A, [&](const CusparseMatrix& a) {
    if (h_data != nullptr) a.download_values(h_data);
    a.download_pattern(h_idxptrs, h_idxvals);
  });
}

int SUNMatrix_cuSparse_SetFixedPattern(SUNMatrix A, sunbooleantype yesno) {
  return Matrices::attempt(__func__, A, [&](CusparseMatrix& a) { a.set_fixed(yesno != 0); });
}

int SUNMatrix_cuSparse_SetKernelExecPolicy(SUNMatrix A, SUNCudaExecPolicy* exec_policy) {
  return Matrices::attempt(__func__, A, [&](const CusparseMatrix& a) {
    if (exec_policy != nullptr) a.executor()->set_stream(stream_of(exec_policy));
  });
}

SUNMatrix_ID SUNMatGetID_cuSparse(SUNMatrix A) { return Matrices::id(A); }
SUNMatrix SUNMatClone_cuSparse(SUNMatrix A) { return Matrices::clone(A); }
void SUNMatDestroy_cuSparse(SUNMatrix A) { Matrices::destroy(A); }
int SUNMatZero_cuSparse(SUNMatrix A) { return Matrices::zero(A); }
int SUNMatCopy_cuSparse(SUNMatrix A, SUNMatrix B) { return Matrices::copy(A, B); }
int SUNMatScaleAdd_cuSparse(sunrealtype c, SUNMatrix A, SUNMatrix B) {
  return Matrices::scale_add(c, A, B);
}
int SUNMatScaleAddI_cuSparse(sunrealtype c, SUNMatrix A) {
  return Matrices::scale_add_identity(c, A);
}
int SUNMatMatvecSetup_cuSparse(SUNMatrix A) { return Matrices::prepare_product(A); }
int SUNMatMatvec_cuSparse(SUNMatrix A, N_Vector x, N_Vector y) {
  return Matrices::multiply(A, x, y);
}

SUNLinearSolver SUNLinSol_cuSolverSp_batchQR(N_Vector y, SUNMatrix A,
                                             cusolverSpHandle_t cusol_handle, SUNContext sunctx) {
  return Solvers::construct(__func__, sunctx, [&] {
    BatchQr solver{LegacySolver(y, Matrices::of(A)), cusol_handle};
    solver.follow_handle();
    return solver;
  });
}

void SUNLinSol_cuSolverSp_batchQR_SetDescription(SUNLinearSolver S, const char* desc) {
  Solvers::attempt(__func__, S, [&](BatchQr& s) { s.description = desc; });
}

void SUNLinSol_cuSolverSp_batchQR_GetDescription(SUNLinearSolver S, char** desc) {
  Solvers::attempt(__func__, S, [&](const BatchQr& s) {
    *non_null(desc, "desc") = const_cast<char*>(s.description);
  });
}

void SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(SUNLinearSolver S, size_t* internal,
                                                 size_t* workspace) {
  Solvers::attempt(__func__, S, [&](const BatchQr& s) {
    *non_null(internal, "internal") = s.core.bytes();
    *non_null(workspace, "workspace") = 0;
  });
}

SUNLinearSolver_Type SUNLinSolGetType_cuSolverSp_batchQR(SUNLinearSolver S) {
  return Solvers::type(S);
}
SUNLinearSolver_ID SUNLinSolGetID_cuSolverSp_batchQR(SUNLinearSolver S) { return Solvers::id(S); }
int SUNLinSolInitialize_cuSolverSp_batchQR(SUNLinearSolver S) { return Solvers::initialize(S); }
int SUNLinSolSetup_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A) {
  return Solvers::setup(S, A);
}
int SUNLinSolSolve_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                                      sunrealtype tol) {
  return Solvers::solve(S, A, x, b, tol);
}
sunindextype SUNLinSolLastFlag_cuSolverSp_batchQR(SUNLinearSolver S) {
  return Solvers::last_flag(S);
}
int SUNLinSolFree_cuSolverSp_batchQR(SUNLinearSolver S) { return Solvers::destroy(S); }
