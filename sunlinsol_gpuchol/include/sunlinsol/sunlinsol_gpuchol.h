/* SUNLinSol_GpuChol: a direct solver for SUNMatrix_GpuSparse, on the matrix's back end and stream.
   Setup, Solve and Free go through SUNDIALS' generic calls.

   Setup repairs a block that needs row exchanges. One that is singular or not finite makes it
   return SUNLS_LUFACT_FAIL, from which integrators recover. Solve then returns the same code, with
   the healthy blocks solved and NaN in the failed ones. Any other status is 0 or a negative
   SUNDIALS code. SUNGpuSparse_LastError names the cause of every failure. */
#ifndef SUNLINSOL_GPUCHOL_H
#define SUNLINSOL_GPUCHOL_H

#include <stddef.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SUNGPUCHOL_AUTO = 0,     /* Cholesky if it suits every block, else LU; the default */
  SUNGPUCHOL_CHOLESKY = 1, /* blocks that are not symmetric positive definite fail */
  SUNGPUCHOL_LDLT = 2,     /* blocks that are not symmetric fail */
  SUNGPUCHOL_LU = 3
} SUNGpuCholMethod;

/* How the factors are stored. They are computed in double precision either way. */
typedef enum {
  SUNGPUCHOL_DOUBLE = 0, /* the default */
  SUNGPUCHOL_SINGLE = 1  /* Solve reads half as much, and keeps at most seven digits */
} SUNGpuCholPrecision;

/* y is a model of the vectors that Solve will get. NULL on failure. The pattern is analysed, and
   the factors are allocated, by the first Setup. An integrator that gets this solver measures its
   errors block by block; see SUNGpuSparse_UseAverageNorm. */
SUNLinearSolver SUNLinSol_GpuChol(N_Vector y, SUNMatrix A, SUNContext sunctx);

/* Both take effect at the next Setup. Refinement, off by default, makes each Solve improve all
   blocks by 1 to 10 steps, from a copy of the matrix that Setup keeps. */
int SUNLinSol_GpuChol_SetMethod(SUNLinearSolver S, SUNGpuCholMethod method);
int SUNLinSol_GpuChol_SetRefinementSteps(SUNLinearSolver S, int steps);

/* Takes effect at the next Setup. A block whose factors do not fit a float is repaired; so is
   one whose solution might err by 1e-2, unless a Newton iteration will judge it. To make
   them fit, Setup scales by the weights of SUNLinSolSetScalingVectors (s2, or else s1), which
   integrators give by themselves. Give yours after this call and before a Setup, which copies them
   for later ones too. No vector is read after the next Initialize, Setup or Solve. */
int SUNLinSol_GpuChol_SetPrecision(SUNLinearSolver S, SUNGpuCholPrecision precision);

/* Tells the solver that a Newton iteration of your own will judge its solves. Setup then asks only
   for a small backward error, and accepts a block however ill-conditioned it is. SUNDIALS'
   integrators and KINSOL need no such call. Takes effect at the next Setup. */
int SUNLinSol_GpuChol_SetInNewtonIteration(SUNLinearSolver S, sunbooleantype onoff);

/* SUNLinSolSetup for shift I + scale J, which is formed while J is read. J is left as it is. */
int SUNLinSol_GpuChol_SetupShifted(SUNLinearSolver S, SUNMatrix J, sunrealtype shift,
                                   sunrealtype scale);

/* SUNLinSolSolve for count right-hand sides: x[k] solves b[k], with the bits and the status that
   one call each would give. x[k] may be b[k], but no other of the vectors. Large blocks on a GPU
   take up to eight in each sweep; the first call with more than before allocates room for them. */
int SUNLinSol_GpuChol_SolveMany(SUNLinearSolver S, int count, N_Vector* x, N_Vector* b);

/* ---- About the last Setup; these fail if there has been none ---- */

/* nblocks entries on the host: 0 factored or repaired, 1 + the failing row, or -1 not finite. */
int SUNLinSol_GpuChol_GetBlockStatus(SUNLinearSolver S, int* status);

/* How many blocks were factored again with row exchanges and are sound, and how many have failed.
 */
int SUNLinSol_GpuChol_GetNumRepairedBlocks(SUNLinearSolver S, sunindextype* count);
int SUNLinSol_GpuChol_GetNumFailedBlocks(SUNLinearSolver S, sunindextype* count);

/* The method that ran; never SUNGPUCHOL_AUTO. */
int SUNLinSol_GpuChol_GetMethodUsed(SUNLinearSolver S, SUNGpuCholMethod* method);

/* Double where the kernels have no single precision, as for large fronts, or where over 1% of the
   blocks would need repair in single. */
int SUNLinSol_GpuChol_GetPrecisionUsed(SUNLinearSolver S, SUNGpuCholPrecision* precision);

/* The kernel that ran, as a static string for logs; its wording may change. */
int SUNLinSol_GpuChol_GetKernelName(SUNLinearSolver S, const char** name);

/* The entries of one block's factors, fill included: of L + U, or of L alone if symmetric. */
int SUNLinSol_GpuChol_GetFactorEntries(SUNLinearSolver S, size_t* entries);

/* ---- At any time ---- */

/* The bytes that S holds in the matrix's memory. */
int SUNLinSol_GpuChol_GetMemoryBytes(SUNLinearSolver S, size_t* bytes);

/* In bytes of the matrix's memory. */
typedef struct {
  size_t matrix;      /* for the matrix, and at most as much for each clone; CVODE makes one */
  size_t solver;      /* with no test solves, no block repaired and no refinement */
  size_t each_repair; /* more for each repaired block; 0 where that depends on its values */
} SUNGpuCholMemory;

/* What SUNMatrix_GpuSparse with these arguments and its solver would hold, without allocating any
   of it. The analysis is done, and is cached for them. On a symmetric pattern SUNGPUCHOL_AUTO
   counts the factors of both Cholesky and LU, as it may come to need both. */
int SUNLinSol_GpuChol_EstimateMemory(sunindextype nblocks, sunindextype n,
                                     const sunindextype* rowptr, const sunindextype* colind,
                                     SUNMemoryType memory, SUNGpuCholMethod method,
                                     SUNGpuCholMemory* estimate);

#ifdef __cplusplus
}
#endif

#endif
