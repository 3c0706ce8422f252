/* The fused set-up of SUNLinSol_GpuChol for CVODE. Link SunGpuSparse::sunlinsol_gpuchol_cvode. */
#ifndef SUNLINSOL_GPUCHOL_CVODE_H
#define SUNLINSOL_GPUCHOL_CVODE_H

#include <cvode/cvode.h>
#include <cvode/cvode_ls.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of CVodeSetLinearSolver and CVodeSetJacFn. The solver then forms I - gamma J while it
   reads J, and no clone is made. J is zeroed before each call of jac; between them it holds the
   saved Jacobian, and must be left alone. */
int SUNLinSol_GpuChol_AttachCVode(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVLsJacFn jac);

#ifdef __cplusplus
}
#endif

#endif
