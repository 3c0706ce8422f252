/**
 * @file
 * The interface of SUNDIALS' batched QR solver, implemented by this library.
 *
 * Link SunGpuSparse::cusparse_compat. A program may include either this header or SUNDIALS' own,
 * and docs/guide/migration.md lists what differs. On failure a function returns NULL, -1 or a
 * negative SUNDIALS code, and SUNGpuSparse_LastError() names the cause.
 */
#ifndef SUNGPU_COMPAT_SUNLINSOL_CUSOLVERSP_BATCHQR_H
#define SUNGPU_COMPAT_SUNLINSOL_CUSOLVERSP_BATCHQR_H

#include <cuda_runtime.h>
#include <cusolverSp.h>
#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_nvector.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Creates a solver, which factors by sparse LU rather than by QR.
 * @param y A vector like those that Solve will get.
 * @param A A matrix from sunmatrix_cusparse.h.
 * @param cusol_handle A borrowed handle. Each call works on the stream that the handle then has.
 * @param sunctx The SUNDIALS context.
 * @return A new solver, which the caller frees with SUNLinSolFree; or NULL on failure.
 */
SUNLinearSolver SUNLinSol_cuSolverSp_batchQR(N_Vector y, SUNMatrix A,
                                             cusolverSpHandle_t cusol_handle, SUNContext sunctx);

/** Gives S a description. The text is not copied, so it must stay valid. */
void SUNLinSol_cuSolverSp_batchQR_SetDescription(SUNLinearSolver S, const char* desc);

/** Stores in desc the description that S was given, or NULL if it has none. */
void SUNLinSol_cuSolverSp_batchQR_GetDescription(SUNLinearSolver S, char** desc);

/** Stores in internal all the bytes that S holds on the device, and in workspace 0. */
void SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(SUNLinearSolver S, size_t* internal,
                                                 size_t* workspace);

/** @name The operations behind SUNDIALS' generic calls
 * @{ */

/** Implements SUNLinSolGetType: returns SUNLINEARSOLVER_DIRECT. */
SUNLinearSolver_Type SUNLinSolGetType_cuSolverSp_batchQR(SUNLinearSolver S);

/** Implements SUNLinSolGetID: returns SUNLINEARSOLVER_CUSOLVERSP_BATCHQR. */
SUNLinearSolver_ID SUNLinSolGetID_cuSolverSp_batchQR(SUNLinearSolver S);

/** Implements SUNLinSolInitialize. */
int SUNLinSolInitialize_cuSolverSp_batchQR(SUNLinearSolver S);

/** Implements SUNLinSolSetup: factors A, and returns SUNLS_LUFACT_FAIL if a block fails. */
int SUNLinSolSetup_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A);

/** Implements SUNLinSolSolve: solves A x = b, and ignores tol. */
int SUNLinSolSolve_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                                      sunrealtype tol);

/** Implements SUNLinSolLastFlag: returns the code of the last Initialize, Setup or Solve. */
sunindextype SUNLinSolLastFlag_cuSolverSp_batchQR(SUNLinearSolver S);

/** Implements SUNLinSolFree: frees S. */
int SUNLinSolFree_cuSolverSp_batchQR(SUNLinearSolver S);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
