/* The fused set-up of SUNLinSol_GpuChol for ARKODE. Link SunGpuSparse::sunlinsol_gpuchol_arkode. */
#ifndef SUNLINSOL_GPUCHOL_ARKODE_H
#define SUNLINSOL_GPUCHOL_ARKODE_H

#include <arkode/arkode.h>
#include <arkode/arkode_ls.h>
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

#ifdef __cplusplus
}
#endif

#endif
