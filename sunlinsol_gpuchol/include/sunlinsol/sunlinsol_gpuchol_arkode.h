/* The fused set-up and difference-quotient Jacobians for ARKODE.
   Link SunGpuSparse::sunlinsol_gpuchol_arkode. */
#ifndef SUNLINSOL_GPUCHOL_ARKODE_H
#define SUNLINSOL_GPUCHOL_ARKODE_H

#include <arkode/arkode.h>
#include <arkode/arkode_ls.h>
#include <sunlinsol/sungpu_jacobian.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of ARKodeSetLinearSolver and ARKodeSetJacFn. The solver then forms I - gamma J while it
   reads J, and no clone is made. J is zeroed before each call of jac; between them it holds the
   saved Jacobian, and must be left alone.

   With a mass matrix the first step fails with ARK_LSETUP_FAIL, and SUNGpuSparse_LastError says
   why. Before SUNDIALS 7.1, arkode_mem must come from ARKStepCreate. */
int SUNLinSol_GpuChol_AttachARKode(void* arkode_mem, SUNLinearSolver S, SUNMatrix J,
                                   ARKLsJacFn jac);

/* In place of ARKodeSetJacFn, after ARKodeSetLinearSolver with the same J: the Jacobian then comes
   from differences of fi, the implicit right-hand side, at one evaluation for each colour of J's
   pattern. constraints is NULL or that of ARKodeSetConstraints, and is copied. */
int SUNGpuJac_AttachARKode(void* arkode_mem, SUNMatrix J, ARKRhsFn fi, N_Vector constraints);

/* Both at once: the fused set-up, with that Jacobian. */
int SUNLinSol_GpuChol_AttachARKodeDQ(void* arkode_mem, SUNLinearSolver S, SUNMatrix J, ARKRhsFn fi,
                                     N_Vector constraints);

#ifdef __cplusplus
}
#endif

#endif
