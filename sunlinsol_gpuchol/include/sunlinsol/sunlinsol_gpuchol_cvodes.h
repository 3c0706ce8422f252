/**
 * @file
 * The fused set-up and difference-quotient Jacobians for the forward problems of CVODES.
 *
 * Link SunGpuSparse::sunlinsol_gpuchol_cvodes. The integrator borrows S and J, so the caller frees
 * them after it. A matrix serves only the integrator that it was last attached to.
 */
#ifndef SUNLINSOL_GPUCHOL_CVODES_H
#define SUNLINSOL_GPUCHOL_CVODES_H

#include <cvodes/cvodes.h>
#include <cvodes/cvodes_ls.h>
#include <sunlinsol/sungpu_jacobian.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Gives the integrator a solver and a Jacobian callback, with the fused set-up.
 *
 * Call this in place of CVodeSetLinearSolver and CVodeSetJacFn. The solver then forms I - gamma J
 * while it reads J, and the integrator's clone of J needs no memory of its own.
 * @param cvode_mem The initialised integrator.
 * @param S A solver from SUNLinSol_GpuChol().
 * @param J The solver's matrix. It is zeroed before each call of jac. Between those calls it holds
 *   the saved Jacobian, and must not be changed.
 * @param jac The callback that writes the Jacobian into J.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_AttachCVode(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVLsJacFn jac);

/**
 * Makes the integrator compute its Jacobian by difference quotients.
 *
 * Call this in place of CVodeSetJacFn, after CVodeSetLinearSolver. Each Jacobian takes one
 * evaluation of f for each colour of the pattern, and at least one more to test the pattern.
 * @param cvode_mem The initialised integrator.
 * @param J The matrix that CVodeSetLinearSolver was given. Its pattern must hold every entry that
 *   is not zero.
 * @param f The right-hand side that CVodeInit was given.
 * @param constraints The vector that CVodeSetConstraints was given, or NULL. It is copied.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuJac_AttachCVode(void* cvode_mem, SUNMatrix J, CVRhsFn f, N_Vector constraints);

/**
 * Gives the integrator a solver with the fused set-up, and a Jacobian by difference quotients.
 *
 * Call this in place of CVodeSetLinearSolver and CVodeSetJacFn.
 * @param cvode_mem,S,J As for SUNLinSol_GpuChol_AttachCVode().
 * @param f,constraints As for SUNGpuJac_AttachCVode().
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_AttachCVodeDQ(void* cvode_mem, SUNLinearSolver S, SUNMatrix J, CVRhsFn f,
                                    N_Vector constraints);

#ifdef __cplusplus
}
#endif

#endif
