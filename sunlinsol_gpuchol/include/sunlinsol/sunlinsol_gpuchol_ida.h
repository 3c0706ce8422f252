/**
 * @file
 * Difference-quotient Jacobians for IDA.
 *
 * Link SunGpuSparse::sunlinsol_gpuchol_ida.
 */
#ifndef SUNLINSOL_GPUCHOL_IDA_H
#define SUNLINSOL_GPUCHOL_IDA_H

#include <ida/ida.h>
#include <ida/ida_ls.h>
#include <sunlinsol/sungpu_jacobian.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Makes the integrator compute its Jacobian by difference quotients.
 *
 * Call this in place of IDASetJacFn, after IDASetLinearSolver. Each Jacobian takes one evaluation
 * of res for each colour of the pattern, and at least one more to test the pattern.
 * @param ida_mem The initialised integrator.
 * @param J The matrix that IDASetLinearSolver was given. Its pattern must hold every entry that is
 *   not zero. It serves only the integrator that it was last attached to.
 * @param res The residual function that IDAInit was given.
 * @param constraints The vector that IDASetConstraints was given, or NULL. It is copied.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuJac_AttachIDA(void* ida_mem, SUNMatrix J, IDAResFn res, N_Vector constraints);

#ifdef __cplusplus
}
#endif

#endif
