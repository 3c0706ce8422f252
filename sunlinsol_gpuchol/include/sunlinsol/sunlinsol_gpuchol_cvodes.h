/* The fused set-up and difference-quotient Jacobians for CVODES.
   Link SunGpuSparse::sunlinsol_gpuchol_cvodes. */
#ifndef SUNLINSOL_GPUCHOL_CVODES_H
#define SUNLINSOL_GPUCHOL_CVODES_H

#include <cvodes/cvodes.h>
#include <cvodes/cvodes_ls.h>
#include <sunlinsol/sungpu_jacobian.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of CVodeSetLinearSolver and CVodeSetJacFn. The solver then forms I - gamma J while it
   reads J, and no clone is made. J is zeroed before each call of jac; between them it holds the
   saved Jacobian, and must be left alone. */
int SUNLinSol_GpuChol_AttachCVode(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVLsJacFn jac);

/* In place of CVodeSetJacFn, after CVodeSetLinearSolver with the same J: the Jacobian then comes
   from differences of f, at one evaluation for each colour of J's pattern. f is that of CVodeInit.
   constraints is NULL or that of CVodeSetConstraints, and is copied. */
int SUNGpuJac_AttachCVode(void* cvode_mem, SUNMatrix J, CVRhsFn f, N_Vector constraints);

/* Both at once: the fused set-up, with that Jacobian. */
int SUNLinSol_GpuChol_AttachCVodeDQ(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVRhsFn f,
                                    N_Vector constraints);

#ifdef __cplusplus
}
#endif

#endif
