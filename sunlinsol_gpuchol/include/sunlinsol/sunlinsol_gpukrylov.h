/**
 * @file
 * Preconditioners for a SUNMatrix_GpuSparse(), and a wrapper that attaches one to a Krylov solver
 * of SUNDIALS.
 *
 * Link SunGpuSparse::sunlinsol_gpuchol. All work is done on the matrix's back end and stream. After
 * any failure, SUNGpuSparse_LastError() names the cause.
 *
 *     SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, sunctx);
 *     SUNLinearSolver S = SUNLinSol_GpuKrylov(gmres, SUNGpuPrec_ILU0(A), sunctx);
 *     CVodeSetLinearSolver(cvode, S, A);
 *     CVodeSetJacFn(cvode, jacobian);
 */
#ifndef SUNLINSOL_GPUKRYLOV_H
#define SUNLINSOL_GPUKRYLOV_H

#include <stddef.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Preconditioners
 * @{ */

/**
 * The handle of a preconditioner.
 *
 * Its constructors read only the pattern of a square matrix. The caller frees it with
 * SUNGpuPrec_Destroy(), unless SUNLinSol_GpuKrylov() has taken it over.
 */
typedef struct SUNGpuPrec_* SUNGpuPrec;

/**
 * Creates an incomplete LU factorisation on the pattern of A and its diagonal.
 *
 * The rows keep their order, and there is no pivoting. For a DIA matrix, the pattern holds the
 * entries in which any Setup so far has seen a nonzero value.
 * @return A new preconditioner, or NULL on failure.
 */
SUNGpuPrec SUNGpuPrec_ILU0(SUNMatrix A);

/**
 * Creates an incomplete Cholesky factorisation on the pattern of the lower triangle of A.
 *
 * The upper triangle is never read.
 * @return A new preconditioner, or NULL on failure.
 */
SUNGpuPrec SUNGpuPrec_IC0(SUNMatrix A);

/**
 * Creates a preconditioner that solves the small diagonal blocks of A with SUNLinSol_GpuChol().
 * @param A The matrix.
 * @param block_size The unknowns in each small block. This must divide the length of a vector.
 * @param layout Where a vector holds unknown i of each small block.
 * @return A new preconditioner, or NULL on failure.
 */
SUNGpuPrec SUNGpuPrec_BlockJacobi(SUNMatrix A, sunindextype block_size,
                                  SUNGpuSparseVectorLayout layout);

/**
 * Computes P from the values of A, and waits for the result.
 *
 * A must be the constructor's matrix or a clone of it, and is left unchanged. The solver from
 * SUNLinSol_GpuKrylov() makes this call itself; a psetup callback of your own may also make it.
 * @return 0; SUNLS_LUFACT_FAIL, from which integrators recover, if the factorisation broke down; or
 *   a negative SUNDIALS code.
 */
int SUNGpuPrec_Setup(SUNGpuPrec P, SUNMatrix A);

/**
 * Sets z to the inverse of P times r. The two may be the same vector.
 *
 * The solver from SUNLinSol_GpuKrylov() makes this call itself; a psolve callback of your own may
 * also make it.
 * @return 0; SUNLS_LUFACT_FAIL, from which integrators recover, if the factorisation broke down; or
 *   a negative SUNDIALS code.
 */
int SUNGpuPrec_Apply(SUNGpuPrec P, N_Vector z, N_Vector r);

/**
 * Stores in bytes how much of the matrix's memory space P holds.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuPrec_GetMemoryBytes(SUNGpuPrec P, size_t* bytes);

/** Frees P. */
void SUNGpuPrec_Destroy(SUNGpuPrec P);

/** @} */

/** @name The solver
 * @{ */

/**
 * Creates a matrix-iterative solver, which any integrator takes together with the matrix.
 *
 * P is applied on the right, whichever side krylov was made with, and a solve succeeds only if its
 * true residual meets the tolerance. Under CVODE, IDA and ARKODE, a solve restarts until then, and
 * turns to BiCGStab if the restarts stall. The solver keeps a copy of their Newton matrix, and
 * zeroes the original for the next call of the Jacobian callback.
 *
 * On success the new solver owns krylov and P, and SUNLinSolFree frees all three. On failure both
 * remain the caller's.
 * @param krylov SUNDIALS' SPGMR, SPFGMR, SPBCGS, SPTFQMR or PCG, which does the iterations.
 *   Settings such as SUNLinSol_SPGMRSetMaxRestarts still go to krylov itself.
 * @param P The preconditioner. It must be NULL if, and only if, krylov was made with SUN_PREC_NONE.
 * @param sunctx The SUNDIALS context.
 * @return A new solver, or NULL on failure.
 */
SUNLinearSolver SUNLinSol_GpuKrylov(SUNLinearSolver krylov, SUNGpuPrec P, SUNContext sunctx);

/**
 * Makes S take its matrix-vector products from the integrator. Call it before the first step.
 *
 * The integrator uses your Jacobian-times-vector function, or differences. The matrix then serves
 * only to build the preconditioner, and may be a rough approximation.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuKrylov_UseIntegratorProducts(SUNLinearSolver S);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
