/* Difference-quotient Jacobians for IDA. Link SunGpuSparse::sunlinsol_gpuchol_ida. */
#ifndef SUNLINSOL_GPUCHOL_IDA_H
#define SUNLINSOL_GPUCHOL_IDA_H

#include <ida/ida.h>
#include <ida/ida_ls.h>
#include <sunlinsol/sungpu_jacobian.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of IDASetJacFn, after IDASetLinearSolver with the same J: the Jacobian then comes from
   differences of res, at one evaluation for each colour of J's pattern. res is that of IDAInit.
   constraints is NULL or that of IDASetConstraints, and is copied. */
int SUNGpuJac_AttachIDA(void* ida_mem, SUNMatrix J, IDAResFn res, N_Vector constraints);

#ifdef __cplusplus
}
#endif

#endif
