/* SUNGpuTriangle: solves with one triangle of a SUNMatrix_GpuSparse, on the matrix's back end and
   stream, and in its vector layout. Analyse once, update when the values change, solve often.

   The constructor returns NULL on failure, and a status is 0, SUNLS_LUFACT_FAIL or a negative
   SUNDIALS code. SUNGpuSparse_LastError then names the cause. */
#ifndef SUNGPU_TRIANGLE_H
#define SUNGPU_TRIANGLE_H

#include <stddef.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SUNGpuTriangle_* SUNGpuTriangle;

/* LOWER or UPPER, joined by | with any of the others. The other triangle is never read. */
enum {
  SUNGPUTRIANGLE_LOWER = 1,
  SUNGPUTRIANGLE_UPPER = 2,
  SUNGPUTRIANGLE_TRANSPOSE = 4,    /* solve with the transpose of that triangle */
  SUNGPUTRIANGLE_UNIT_DIAGONAL = 8 /* take ones for the diagonal, whatever is stored */
};

/* Analyses the pattern of a square matrix, in every block. It reads no values. In DIA, whose zeros
   would chain all rows together, an entry counts only once an Update has found it not to be zero;
   an Update that finds new ones analyses again. */
SUNGpuTriangle SUNGpuTriangle_Create(SUNMatrix A, int flags);

/* Copies the values of A, which is the constructor's matrix or a clone, and waits for that. A zero
   or missing diagonal entry, or a value that is not finite, gives SUNLS_LUFACT_FAIL, and the
   message names the first such row. */
int SUNGpuTriangle_Update(SUNGpuTriangle T, SUNMatrix A);

/* x may be b. With device vectors it neither waits nor allocates. After a failed Update it returns
   that failure and leaves x alone. */
int SUNGpuTriangle_Solve(SUNGpuTriangle T, N_Vector x, N_Vector b);

void SUNGpuTriangle_Destroy(SUNGpuTriangle T);

/* ---- Methods ----

   Rows are sorted into levels, each of which needs only those before it. The triangle is then
   halved recursively into leaves, runs of levels with one method each; the rectangles between them
   are products. */

typedef enum {
  SUNGPUTRIANGLE_AUTO = 0,         /* by a model of the costs; the default */
  SUNGPUTRIANGLE_DIAGONAL = 1,     /* a leaf of one level: a product and a scaling */
  SUNGPUTRIANGLE_LEVEL_THREAD = 2, /* level by level, with a thread for each row */
  SUNGPUTRIANGLE_LEVEL_WARP = 3,   /* level by level, with a warp for each row */
  SUNGPUTRIANGLE_ON_CHIP = 4,      /* level by level in one thread block, with x in shared memory */
  SUNGPUTRIANGLE_SYNC_FREE = 5,    /* one launch, in which a row waits for its own unknowns */
  SUNGPUTRIANGLE_SYNC_FREE_ATOMIC = 6, /* the same by columns; the last bits vary between runs */
  SUNGPUTRIANGLE_CUSPARSE = 7,         /* cuSPARSE's SpSV, which each Update analyses again */
  SUNGPUTRIANGLE_SEQUENTIAL = 8        /* unsorted, row after row, with CPU threads across blocks */
} SUNGpuTriangleMethod;

/* Analyses again, so an Update must follow. Each leaf gets this method and, unless it is one level,
   at most max_leaf_rows rows; 0 sets no limit. A leaf of one level is always DIAGONAL.

   So that one program serves both back ends, the CPU runs the GPU's methods as LEVEL_THREAD, and
   the GPU runs SEQUENTIAL as ON_CHIP. AUTO is SEQUENTIAL on the CPU, which makes one leaf that
   counts as one level. AUTO never takes SYNC_FREE_ATOMIC or CUSPARSE. */
int SUNGpuTriangle_SetMethod(SUNGpuTriangle T, SUNGpuTriangleMethod method,
                             sunindextype max_leaf_rows);

typedef struct {
  SUNGpuTriangleMethod method; /* never SUNGPUTRIANGLE_AUTO */
  sunindextype levels;
  sunindextype rows; /* one with over 256 entries is cut into pieces, each of which counts */
} SUNGpuTriangleLeaf;

/* Leaves count from 0, in the order in which they are solved. */
int SUNGpuTriangle_GetNumLeaves(SUNGpuTriangle T, sunindextype* count);
int SUNGpuTriangle_GetLeaf(SUNGpuTriangle T, sunindextype index, SUNGpuTriangleLeaf* leaf);

/* The bytes that T holds in the matrix's memory. */
int SUNGpuTriangle_GetMemoryBytes(SUNGpuTriangle T, size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
