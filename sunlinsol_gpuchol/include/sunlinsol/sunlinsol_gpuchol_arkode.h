/**
 * @file
 * The fused set-up and difference-quotient Jacobians for ARKODE.
 *
 * Link SunGpuSparse::sunlinsol_gpuchol_arkode. The integrator borrows S and J, so the caller frees
 * them after it. A matrix serves only the integrator that it was last attached to.
 */
#ifndef SUNLINSOL_GPUCHOL_ARKODE_H
#define SUNLINSOL_GPUCHOL_ARKODE_H

#include <arkode/arkode.h>
#include <arkode/arkode_ls.h>
#include <sunlinsol/sungpu_jacobian.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Gives the integrator a solver and a Jacobian callback, with the fused set-up.
 *
 * Call this in place of ARKodeSetLinearSolver and ARKodeSetJacFn. The solver then forms I - gamma J
 * while it reads J, and the integrator's clone of J needs no memory of its own.
 *
 * With a mass matrix, the first step fails with ARK_LSETUP_FAIL, and SUNGpuSparse_LastError() says
 * why. Before SUNDIALS 7.1, arkode_mem must come from ARKStepCreate.
 * @param arkode_mem The initialised integrator.
 * @param S A solver from SUNLinSol_GpuChol().
 * @param J The solver's matrix. It is zeroed before each call of jac. Between those calls it holds
 *   the saved Jacobian, and must not be changed.
 * @param jac The callback that writes the Jacobian into J.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_AttachARKode(void* arkode_mem, SUNLinearSolver S, SUNMatrix J,
                                   ARKLsJacFn jac);

/**
 * Makes the integrator compute its Jacobian by difference quotients.
 *
 * Call this in place of ARKodeSetJacFn, after ARKodeSetLinearSolver. Each Jacobian takes one
 * evaluation of fi for each colour of the pattern, and at least one more to test the pattern.
 * @param arkode_mem The initialised integrator.
 * @param J The matrix that ARKodeSetLinearSolver was given. Its pattern must hold every entry that
 *   is not zero.
 * @param fi The implicit right-hand side.
 * @param constraints The vector that ARKodeSetConstraints was given, or NULL. It is copied.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuJac_AttachARKode(void* arkode_mem, SUNMatrix J, ARKRhsFn fi, N_Vector constraints);

/**
 * Gives the integrator a solver with the fused set-up, and a Jacobian by difference quotients.
 *
 * Call this in place of ARKodeSetLinearSolver and ARKodeSetJacFn.
 * @param arkode_mem,S,J As for SUNLinSol_GpuChol_AttachARKode().
 * @param fi,constraints As for SUNGpuJac_AttachARKode().
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_AttachARKodeDQ(void* arkode_mem, SUNLinearSolver S, SUNMatrix J, ARKRhsFn fi,
                                     N_Vector constraints);

#ifdef __cplusplus
}
#endif

#endif
