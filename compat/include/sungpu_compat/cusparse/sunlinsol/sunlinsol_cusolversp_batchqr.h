/* The interface of SUNDIALS' batched QR solver, as SunGpuSparse::cusparse_compat provides it, by
   sparse LU. A program may include either this header or SUNDIALS' own. docs/guide/migration.md lists
   what differs. */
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

/* Borrows the handle, and works on whichever stream that has at each call. NULL on failure. */
SUNLinearSolver SUNLinSol_cuSolverSp_batchQR(N_Vector y, SUNMatrix A,
                                             cusolverSpHandle_t cusol_handle, SUNContext sunctx);

/* The pointer is kept, not the text. */
void SUNLinSol_cuSolverSp_batchQR_SetDescription(SUNLinearSolver S, const char* desc);
void SUNLinSol_cuSolverSp_batchQR_GetDescription(SUNLinearSolver S, char** desc);

/* All the solver's bytes on the device count as internal; the workspace is 0. */
void SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(SUNLinearSolver S, size_t* internal,
                                                 size_t* workspace);

/* ---- What SUNDIALS' generic calls do ---- */

SUNLinearSolver_Type SUNLinSolGetType_cuSolverSp_batchQR(SUNLinearSolver S);
SUNLinearSolver_ID SUNLinSolGetID_cuSolverSp_batchQR(SUNLinearSolver S);
int SUNLinSolInitialize_cuSolverSp_batchQR(SUNLinearSolver S);
int SUNLinSolSetup_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A);
int SUNLinSolSolve_cuSolverSp_batchQR(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                                      sunrealtype tol);
sunindextype SUNLinSolLastFlag_cuSolverSp_batchQR(SUNLinearSolver S);
int SUNLinSolFree_cuSolverSp_batchQR(SUNLinearSolver S);

#ifdef __cplusplus
}
#endif

#endif
