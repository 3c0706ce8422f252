/**
 * @file
 * Finding a Jacobian's pattern, and checking a Jacobian callback, by differences.
 *
 * Link SunGpuSparse::sunlinsol_gpuchol. The calls that give an integrator a difference-quotient
 * Jacobian, such as SUNGpuJac_AttachCVode(), are in the header for that integrator.
 *
 * These functions change the same unknown of every block at once, so no block may depend on
 * another. They call your function with clones of your vectors, and pass user_data on untouched.
 * After any failure, SUNGpuSparse_LastError() names the cause.
 */
#ifndef SUNGPU_JACOBIAN_H
#define SUNGPU_JACOBIAN_H

#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The right-hand side of an ODE. This is the same type as CVRhsFn and ARKRhsFn. */
typedef int (*SUNGpuJacRhsFn)(sunrealtype t, N_Vector y, N_Vector ydot, void* user_data);

/** The Jacobian callback of an ODE. This is the same type as CVLsJacFn and ARKLsJacFn. */
typedef int (*SUNGpuJacFn)(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                           N_Vector tmp1, N_Vector tmp2, N_Vector tmp3);

/** The residual function of a DAE. This is the same type as IDAResFn. */
typedef int (*SUNGpuJacResFn)(sunrealtype t, N_Vector y, N_Vector yp, N_Vector r, void* user_data);

/** The Jacobian callback of a DAE. This is the same type as IDALsJacFn. */
typedef int (*SUNGpuJacDAEFn)(sunrealtype t, sunrealtype cj, N_Vector y, N_Vector yp, N_Vector r,
                              SUNMatrix J, void* user_data, N_Vector tmp1, N_Vector tmp2,
                              N_Vector tmp3);

/**
 * Creates a CSR matrix of zeros with every entry of df/dy to which f responds in any block.
 *
 * The call takes up to 4 (n + 1) evaluations of f. It makes them at states near y in which no
 * unknown is zero, so it also finds an entry that happens to vanish at y.
 * @param f The right-hand side.
 * @param t,y The time and the state near which f is evaluated. The matrix gets the context of y.
 * @param user_data The last argument of f.
 * @param nblocks,n The number of blocks, and the number of unknowns in each.
 * @param layout The layout of y, which the matrix gets too.
 * @param memory,cuda_stream As for SUNMatrix_GpuSparseWithMemHelp().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNGpuJac_Probe(SUNGpuJacRhsFn f, sunrealtype t, N_Vector y, void* user_data,
                          sunindextype nblocks, sunindextype n, SUNGpuSparseVectorLayout layout,
                          SUNMemoryType memory, void* cuda_stream);

/**
 * Creates a CSR matrix of zeros with every entry of dF/dy and of dF/dy' of a DAE.
 * @param res The residual function F.
 * @param yp The derivative y' near which res is evaluated.
 * @param t,y,user_data,nblocks,n,layout,memory,cuda_stream As for SUNGpuJac_Probe().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNGpuJac_ProbeDAE(SUNGpuJacResFn res, sunrealtype t, N_Vector y, N_Vector yp,
                             void* user_data, sunindextype nblocks, sunindextype n,
                             SUNGpuSparseVectorLayout layout, SUNMemoryType memory,
                             void* cuda_stream);

/** The entry in which a Jacobian callback disagrees most with differences. */
typedef struct {
  /**
   * The part of |given - estimate| that the uncertainty of the differences cannot explain, divided
   * by the larger of |given| and |estimate|. It is about 0 for a correct entry, 1 for a missing one
   * and 2 for a wrong sign, and it is infinite for a NaN.
   */
  sunrealtype error;
  sunindextype block,    /**< The entry's block, from 0. */
      row,               /**< The entry's row within the block, from 0. */
      column;            /**< The entry's column within the block, from 0. */
  sunrealtype given,     /**< The value from the callback. */
      estimate;          /**< The value from differences. */
  sunbooleantype stored; /**< False if the pattern lacks the entry. */
} SUNGpuJacEntry;

/**
 * Compares a Jacobian callback with differences, in all entries inside and outside the pattern.
 *
 * The call takes 15 n + 1 evaluations of f. It succeeds even if the Jacobian is wrong, so read
 * worst->error.
 * @param J The matrix that jac fills. Its values are overwritten.
 * @param jac The callback to check.
 * @param f The right-hand side.
 * @param t,y The time and the state at which to compare.
 * @param user_data The user data of jac and f.
 * @param[out] worst The entry that disagrees most.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuJac_Check(SUNMatrix J, SUNGpuJacFn jac, SUNGpuJacRhsFn f, sunrealtype t, N_Vector y,
                    void* user_data, SUNGpuJacEntry* worst);

/**
 * Compares the Jacobian callback of a DAE with differences for dF/dy + cj dF/dy'.
 * @param res The residual function F.
 * @param cj The factor of dF/dy'.
 * @param yp The derivative y' at which to compare.
 * @param J,jac,t,y,user_data,worst As for SUNGpuJac_Check().
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuJac_CheckDAE(SUNMatrix J, SUNGpuJacDAEFn jac, SUNGpuJacResFn res, sunrealtype t,
                       sunrealtype cj, N_Vector y, N_Vector yp, void* user_data,
                       SUNGpuJacEntry* worst);

/**
 * Reports the cost of a difference-quotient Jacobian.
 * @param J A matrix that was attached to an integrator for difference quotients.
 * @param[out] colours The number of colours, each of which costs one evaluation in every Jacobian.
 *   It may be NULL.
 * @param[out] evaluations All evaluations so far, which the integrator's own counters miss. It may
 *   be NULL.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuJac_GetCounts(SUNMatrix J, sunindextype* colours, long* evaluations);

#ifdef __cplusplus
}
#endif

#endif
