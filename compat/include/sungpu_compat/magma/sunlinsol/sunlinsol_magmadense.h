/**
 * @file
 * The interface of SUNDIALS' MAGMA solver, implemented by this library.
 *
 * Link SunGpuSparse::magma_compat. A program may include either this header or SUNDIALS' own, and
 * docs/guide/migration.md lists what differs. On failure a function returns NULL, -1 or a negative
 * SUNDIALS code, and SUNGpuSparse_LastError() names the cause.
 */
#ifndef SUNGPU_COMPAT_SUNLINSOL_MAGMADENSE_H
#define SUNGPU_COMPAT_SUNLINSOL_MAGMADENSE_H

#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_nvector.h>
#include <sunmatrix/sunmatrix_magmadense.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Creates an LU solver that works on the matrix's stream, and does not need MAGMA.
 * @param y A vector like those that Solve will get.
 * @param A A matrix from sunmatrix_magmadense.h.
 * @param sunctx The SUNDIALS context.
 * @return A new solver, which the caller frees with SUNLinSolFree; or NULL on failure.
 */
SUNLinearSolver SUNLinSol_MagmaDense(N_Vector y, SUNMatrix A, SUNContext sunctx);

/**
 * Chooses whether Solve returns without waiting for its stream, as it does by default.
 *
 * Setup waits whatever onoff is.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_MagmaDense_SetAsync(SUNLinearSolver S, sunbooleantype onoff);

/** @name The operations behind SUNDIALS' generic calls
 * @{ */

/** Implements SUNLinSolGetType: returns SUNLINEARSOLVER_DIRECT. */
SUNLinearSolver_Type SUNLinSolGetType_MagmaDense(SUNLinearSolver S);

/** Implements SUNLinSolGetID: returns SUNLINEARSOLVER_MAGMADENSE. */
SUNLinearSolver_ID SUNLinSolGetID_MagmaDense(SUNLinearSolver S);

/** Implements SUNLinSolInitialize. */
int SUNLinSolInitialize_MagmaDense(SUNLinearSolver S);

/** Implements SUNLinSolSetup: factors A, and returns SUNLS_LUFACT_FAIL if a block fails. */
int SUNLinSolSetup_MagmaDense(SUNLinearSolver S, SUNMatrix A);

/** Implements SUNLinSolSolve: solves A x = b, and ignores tol. */
int SUNLinSolSolve_MagmaDense(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                              sunrealtype tol);

/** Implements SUNLinSolLastFlag: returns the code of the last Initialize, Setup or Solve. */
sunindextype SUNLinSolLastFlag_MagmaDense(SUNLinearSolver S);

/** Implements SUNLinSolSpace: reports the storage in real and integer words. */
int SUNLinSolSpace_MagmaDense(SUNLinearSolver S, long* lenrwLS, long* leniwLS);

/** Implements SUNLinSolFree: frees S. */
int SUNLinSolFree_MagmaDense(SUNLinearSolver S);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
