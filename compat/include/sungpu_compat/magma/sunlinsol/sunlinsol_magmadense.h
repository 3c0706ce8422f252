/* The interface of SUNDIALS' MAGMA solver, as SunGpuSparse::magma_compat provides it, without
   MAGMA. A program may include either this header or SUNDIALS' own. docs/guide/migration.md lists what
   differs. */
#ifndef SUNGPU_COMPAT_SUNLINSOL_MAGMADENSE_H
#define SUNGPU_COMPAT_SUNLINSOL_MAGMADENSE_H

#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_nvector.h>
#include <sunmatrix/sunmatrix_magmadense.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Works on the matrix's stream. NULL on failure. */
SUNLinearSolver SUNLinSol_MagmaDense(N_Vector y, SUNMatrix A, SUNContext sunctx);

/* Off makes Solve wait for its stream; the default is on. Setup waits either way. */
int SUNLinSol_MagmaDense_SetAsync(SUNLinearSolver S, sunbooleantype onoff);

/* ---- What SUNDIALS' generic calls do ---- */

SUNLinearSolver_Type SUNLinSolGetType_MagmaDense(SUNLinearSolver S);
SUNLinearSolver_ID SUNLinSolGetID_MagmaDense(SUNLinearSolver S);
int SUNLinSolInitialize_MagmaDense(SUNLinearSolver S);
int SUNLinSolSetup_MagmaDense(SUNLinearSolver S, SUNMatrix A);
int SUNLinSolSolve_MagmaDense(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                              sunrealtype tol);
sunindextype SUNLinSolLastFlag_MagmaDense(SUNLinearSolver S);
int SUNLinSolSpace_MagmaDense(SUNLinearSolver S, long* lenrwLS, long* leniwLS);
int SUNLinSolFree_MagmaDense(SUNLinearSolver S);

#ifdef __cplusplus
}
#endif

#endif
