/* Jacobians from differences: finding a pattern, and checking a Jacobian callback. The calls that
   give an integrator a difference-quotient Jacobian are in sunlinsol_gpuchol_<integrator>.h.

   All of them move the same unknown of every block at once, so no block may depend on another. They
   evaluate your function on clones of your vectors, and only pass the user data on. A status is 0
   or a negative SUNDIALS code, and SUNGpuSparse_LastError names the cause of a failure. */
#ifndef SUNGPU_JACOBIAN_H
#define SUNGPU_JACOBIAN_H

#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The same types as CVRhsFn and CVLsJacFn, or ARKRhsFn and ARKLsJacFn. */
typedef int (*SUNGpuJacRhsFn)(sunrealtype t, N_Vector y, N_Vector ydot, void* user_data);
typedef int (*SUNGpuJacFn)(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                           N_Vector tmp1, N_Vector tmp2, N_Vector tmp3);

/* The same types as IDAResFn and IDALsJacFn. */
typedef int (*SUNGpuJacResFn)(sunrealtype t, N_Vector y, N_Vector yp, N_Vector r, void* user_data);
typedef int (*SUNGpuJacDAEFn)(sunrealtype t, sunrealtype cj, N_Vector y, N_Vector yp, N_Vector r,
                              SUNMatrix J, void* user_data, N_Vector tmp1, N_Vector tmp2,
                              N_Vector tmp3);

/* A new CSR matrix of zeros, with that layout, memory and stream, and with every entry to which f
   responds in any block. It takes 3 (n + 1) evaluations at states near y in which no unknown is
   zero, so an entry that merely vanishes at y is found. NULL on failure. */
SUNMatrix SUNGpuJac_Probe(SUNGpuJacRhsFn f, sunrealtype t, N_Vector y, void* user_data,
                          sunindextype nblocks, sunindextype n, SUNGpuSparseVectorLayout layout,
                          SUNMemoryType memory, void* cuda_stream);

/* The same for dF/dy and dF/dy' together. */
SUNMatrix SUNGpuJac_ProbeDAE(SUNGpuJacResFn res, sunrealtype t, N_Vector y, N_Vector yp,
                             void* user_data, sunindextype nblocks, sunindextype n,
                             SUNGpuSparseVectorLayout layout, SUNMemoryType memory,
                             void* cuda_stream);

typedef struct {
  /* The part of |given - estimate| that the differences' own uncertainty cannot explain, over the
     larger of the two: about 0 if right, 1 if missing, 2 for a wrong sign, infinite for a NaN. */
  sunrealtype error;
  sunindextype block, row, column; /* from 0; row and column count within the block */
  sunrealtype given, estimate;     /* by the callback, and by differences */
  sunbooleantype stored;           /* false if the pattern lacks this entry */
} SUNGpuJacEntry;

/* Has jac fill J at y, and finds the entry that disagrees most with differences of f, in or outside
   the pattern. It takes 10 n + 1 evaluations. A wrong Jacobian is no failure: read worst->error. */
int SUNGpuJac_Check(SUNMatrix J, SUNGpuJacFn jac, SUNGpuJacRhsFn f, sunrealtype t, N_Vector y,
                    void* user_data, SUNGpuJacEntry* worst);

/* The same for dF/dy + cj dF/dy'. */
int SUNGpuJac_CheckDAE(SUNMatrix J, SUNGpuJacDAEFn jac, SUNGpuJacResFn res, sunrealtype t,
                       sunrealtype cj, N_Vector y, N_Vector yp, void* user_data,
                       SUNGpuJacEntry* worst);

/* Of the difference-quotient Jacobian that J is attached with: the evaluations that one Jacobian
   takes, and all so far, which the integrator's own counters miss. Either pointer may be NULL. */
int SUNGpuJac_GetCounts(SUNMatrix J, sunindextype* colours, long* evaluations);

#ifdef __cplusplus
}
#endif

#endif
