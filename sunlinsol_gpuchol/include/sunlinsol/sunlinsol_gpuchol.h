/**
 * @file
 * A direct solver for SUNMatrix_GpuSparse(), which works on the matrix's back end and stream.
 *
 * Link SunGpuSparse::sunlinsol_gpuchol. S always stands for a solver from SUNLinSol_GpuChol().
 * After any failure, SUNGpuSparse_LastError() names the cause.
 *
 * SUNDIALS' generic calls work on this solver as follows.
 * - SUNLinSolSetup ("Setup") factors any matrix of the solver's size, and leaves that matrix
 *   unchanged. It repairs a block that needs row exchanges. It returns SUNLS_LUFACT_FAIL, from
 *   which integrators recover, if a block is singular, is not finite, or does not suit the method.
 * - SUNLinSolSolve ("Solve") ignores its matrix and its tolerance, and x may be b. Otherwise b is
 *   left unchanged. After a Setup with failed blocks, Solve returns SUNLS_LUFACT_FAIL too, with the
 *   healthy blocks solved and NaN in the failed ones.
 * - SUNLinSolInitialize keeps the factors.
 */
#ifndef SUNLINSOL_GPUCHOL_H
#define SUNLINSOL_GPUCHOL_H

#include <stddef.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The kind of factorisation.
 *
 * A block counts as symmetric if both triangles are stored, and each pair of entries agrees to 8
 * roundings.
 */
typedef enum {
  /**
   * The default. It takes Cholesky if every block is symmetric and at least 99% of the blocks pass
   * without repair. Otherwise it takes LU.
   */
  SUNGPUCHOL_AUTO = 0,
  /** Cholesky. A block fails unless it is symmetric positive definite. */
  SUNGPUCHOL_CHOLESKY = 1,
  SUNGPUCHOL_LDLT = 2, /**< L D L^T. A block fails unless it is symmetric. */
  SUNGPUCHOL_LU = 3    /**< LU, for any blocks. */
} SUNGpuCholMethod;

/** The precision in which the factors are stored. They are always computed in double precision. */
typedef enum {
  SUNGPUCHOL_DOUBLE = 0, /**< Doubles. This is the default. */
  /** Floats. Solve reads half as many bytes, and keeps at most seven digits. */
  SUNGPUCHOL_SINGLE = 1
} SUNGpuCholPrecision;

/**
 * Creates a direct solver for matrices of the size of A.
 *
 * The first Setup analyses the pattern, unless the process has that analysis cached, and allocates
 * the factors. An integrator that is given this solver measures its errors block by block; see
 * SUNGpuSparse_UseAverageNorm().
 * @param y A vector like those that Solve will get. For an integrator, pass its state vector.
 * @param A A matrix of this library. The matrix and the solver may be freed in either order.
 * @param sunctx The SUNDIALS context.
 * @return A new solver, which the caller frees with SUNLinSolFree; or NULL on failure.
 */
SUNLinearSolver SUNLinSol_GpuChol(N_Vector y, SUNMatrix A, SUNContext sunctx);

/** @name Settings, which take effect at the next Setup
 * @{ */

/**
 * Chooses the kind of factorisation.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_SetMethod(SUNLinearSolver S, SUNGpuCholMethod method);

/**
 * Makes each Solve improve the solutions of all blocks by iterative refinement.
 * @param S The solver. With refinement, its Setup keeps a copy of the matrix.
 * @param steps The number of refinement steps, from 0 (the default) to 10.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_SetRefinementSteps(SUNLinearSolver S, int steps);

/**
 * Chooses the precision in which the factors are stored.
 *
 * In single precision, Setup repairs a block whose factors do not fit a float. Outside a Newton
 * iteration, it also repairs a block whose solution might have a relative error above 1e-2.
 *
 * To make LU factors fit, Setup scales them by the weights of SUNLinSolSetScalingVectors: s2, or s1
 * if s2 is NULL. Integrators supply these weights themselves. To supply your own, do so after this
 * call and before a Setup. That Setup copies the weights, and later Setups use the copy. The solver
 * never reads your vector after the next Initialize, Setup or Solve.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_SetPrecision(SUNLinearSolver S, SUNGpuCholPrecision precision);

/**
 * Tells the solver whether a Newton iteration of your own corrects its solutions.
 *
 * If onoff is true, Setup asks only for a small backward error, and accepts a block however
 * ill-conditioned it is. The default is false. SUNDIALS' integrators and KINSOL need no such call.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_SetInNewtonIteration(SUNLinearSolver S, sunbooleantype onoff);

/**
 * Tells the solver about how many Setups the whole run will have. Call it before the first one.
 *
 * On the CPU, the analysis of a large pattern then searches for a better order of pivots only if
 * the run would repay that search. The default, 0, stands for a long run. The count affects time,
 * memory and rounding, and does not limit the Setups. A solver on the GPU ignores it.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_SetExpectedSetups(SUNLinearSolver S, int count);

/** @} */

/** @name Factoring and solving
 * @{ */

/**
 * Does a Setup for the matrix shift * I + scale * J, which is formed while J is read.
 *
 * J is left unchanged, and need not store its diagonal. Both shift and scale must be finite.
 * @return 0, SUNLS_LUFACT_FAIL if a block has failed, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_SetupShifted(SUNLinearSolver S, SUNMatrix J, sunrealtype shift,
                                   sunrealtype scale);

/**
 * Solves for several right-hand sides, with bit for bit the results of separate Solves.
 *
 * On a GPU, the kernels for sparse and for large blocks take up to eight right-hand sides in one
 * pass. A call with more of them than any earlier call may allocate workspace.
 * @param S The solver.
 * @param count The number of right-hand sides.
 * @param[out] x The count solutions. x[k] may be b[k], but none of the other vectors.
 * @param b The count right-hand sides.
 * @return 0, SUNLS_LUFACT_FAIL if a block has failed, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_SolveMany(SUNLinearSolver S, int count, N_Vector* x, N_Vector* b);

/** @} */

/** @name Results of the last Setup, which fail if there has been none
 * @{ */

/**
 * Reports which blocks have failed.
 * @param S The solver.
 * @param[out] status A host array of nblocks integers. Each is set to 0 if its block was factored
 *   or repaired, to -1 if the block is not finite, and otherwise to 1 + the row in which the block
 *   failed.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetBlockStatus(SUNLinearSolver S, int* status);

/**
 * Stores in count how many blocks were successfully factored again with row exchanges.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetNumRepairedBlocks(SUNLinearSolver S, sunindextype* count);

/**
 * Stores in count how many blocks have failed.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetNumFailedBlocks(SUNLinearSolver S, sunindextype* count);

/**
 * Stores in method the kind of factorisation that ran, which is never SUNGPUCHOL_AUTO.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetMethodUsed(SUNLinearSolver S, SUNGpuCholMethod* method);

/**
 * Stores in precision how the factors are stored.
 *
 * A request for single precision still gives double precision if the kernel has no other, as for
 * large fronts; if the plan has row exchanges; or if over 1% of the blocks would need repair.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetPrecisionUsed(SUNLinearSolver S, SUNGpuCholPrecision* precision);

/**
 * Stores in name a description of the kernel that ran, for logs.
 *
 * The library owns the text, which stays valid after S is freed. Its wording may change between
 * releases.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetKernelName(SUNLinearSolver S, const char** name);

/**
 * Stores in entries the size of one block's factors, with fill and stored zeros.
 *
 * The count is that of L + U, or of L alone for a symmetric method.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetFactorEntries(SUNLinearSolver S, size_t* entries);

/** @} */

/** @name Memory
 * @{ */

/**
 * Stores in bytes how much of the matrix's memory space S holds for factors, tables and workspace.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_GetMemoryBytes(SUNLinearSolver S, size_t* bytes);

/** The bytes that a matrix and its solver need in the matrix's memory space. */
typedef struct {
  /** The bytes of the matrix. Each clone needs at most as many, and CVODE makes one clone. */
  size_t matrix;
  /**
   * The bytes of the solver in double precision, without test solves, repairs, row exchanges in the
   * plan, refinement or staged host vectors.
   */
  size_t solver;
  /**
   * The further bytes for each repaired block. This is 0 beyond 160 unknowns, where the amount
   * depends on the block's values.
   */
  size_t each_repair;
} SUNGpuCholMemory;

/**
 * Computes how much memory a CSR matrix and its solver would hold, without allocating that memory.
 *
 * The call analyses the pattern, and caches the analysis for a later solver.
 * @param nblocks,n,rowptr,colind,memory As for SUNMatrix_GpuSparse().
 * @param method The kind of factorisation. On a symmetric pattern, SUNGPUCHOL_AUTO counts the
 *   factors of both Cholesky and LU, because the solver may come to need both.
 * @param[out] estimate The byte counts.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNLinSol_GpuChol_EstimateMemory(sunindextype nblocks, sunindextype n,
                                     const sunindextype* rowptr, const sunindextype* colind,
                                     SUNMemoryType memory, SUNGpuCholMethod method,
                                     SUNGpuCholMemory* estimate);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
