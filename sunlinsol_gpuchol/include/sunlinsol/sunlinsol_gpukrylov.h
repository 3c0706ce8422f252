/* Preconditioners for a SUNMatrix_GpuSparse, and SUNLinSol_GpuKrylov, which attaches one to a
   Krylov solver of SUNDIALS:

     SUNLinearSolver gmres = SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, sunctx);
     SUNLinearSolver S = SUNLinSol_GpuKrylov(gmres, SUNGpuPrec_ILU0(A), sunctx);
     CVodeSetLinearSolver(cvode, S, A);
     CVodeSetJacFn(cvode, jacobian);

   All work is on the matrix's back end and stream. A constructor returns NULL on failure, and
   SUNGpuSparse_LastError names the cause of every failure. */
#ifndef SUNLINSOL_GPUKRYLOV_H
#define SUNLINSOL_GPUKRYLOV_H

#include <stddef.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Preconditioners. The constructors read only the pattern of a square matrix. ---- */

typedef struct SUNGpuPrec_* SUNGpuPrec;

/* L U on the pattern of A and its diagonal, in A's own order. In DIA, the pattern is that of the
   entries which any Setup so far has found not to be zero. */
SUNGpuPrec SUNGpuPrec_ILU0(SUNMatrix A);

/* L L^T on the pattern of A's lower triangle, which is all that it reads. */
SUNGpuPrec SUNGpuPrec_IC0(SUNMatrix A);

/* Solves A's diagonal blocks of block_size unknowns with SUNLinSol_GpuChol. The size must divide
   the length of a vector, and layout says where a vector holds unknown i of such a block. */
SUNGpuPrec SUNGpuPrec_BlockJacobi(SUNMatrix A, sunindextype block_size,
                                  SUNGpuSparseVectorLayout layout);

/* SUNLinSol_GpuKrylov calls these two; so may your own psetup and psolve. Setup takes the
   constructor's matrix or a clone, and leaves it unchanged. A breakdown makes both return
   SUNLS_LUFACT_FAIL, from which integrators recover; any other status is 0 or a negative SUNDIALS
   code. Apply sets z to the preconditioner's inverse times r, and z may be r. */
int SUNGpuPrec_Setup(SUNGpuPrec P, SUNMatrix A);
int SUNGpuPrec_Apply(SUNGpuPrec P, N_Vector z, N_Vector r);

/* The bytes that P holds in the matrix's memory. */
int SUNGpuPrec_GetMemoryBytes(SUNGpuPrec P, size_t* bytes);

void SUNGpuPrec_Destroy(SUNGpuPrec P);

/* ---- The solver ---- */

/* A matrix-iterative solver, which any integrator takes together with the matrix. krylov (SPGMR,
   SPFGMR, SPBCGS, SPTFQMR or PCG) iterates with that matrix's product and with P. P is NULL exactly
   if krylov was made with SUN_PREC_NONE.

   Whichever side krylov was made with, P is applied on the right, and a solve succeeds only if its
   true residual meets the tolerance. Under CVODE, IDA and ARKODE it restarts until then, and turns
   to BiCGStab if that stalls. It keeps a copy of their Newton matrix, and zeroes the matrix itself
   for the next call of your Jacobian.

   On success the new solver owns both, and SUNLinSolFree frees them; on failure they remain the
   caller's. Settings such as SUNLinSol_SPGMRSetMaxRestarts still go to krylov itself. */
SUNLinearSolver SUNLinSol_GpuKrylov(SUNLinearSolver krylov, SUNGpuPrec P, SUNContext sunctx);

/* Takes products from the integrator (your Jacobian-times-vector function, or differences), so that
   the matrix need only be good enough for P. Call it before the first step. */
int SUNLinSol_GpuKrylov_UseIntegratorProducts(SUNLinearSolver S);

#ifdef __cplusplus
}
#endif

#endif
