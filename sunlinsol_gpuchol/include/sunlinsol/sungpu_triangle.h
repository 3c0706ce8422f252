/**
 * @file
 * Solves with one triangle of a SUNMatrix_GpuSparse(), in every block.
 *
 * Link SunGpuSparse::sunlinsol_gpuchol. Create the solver once, update it whenever the values
 * change, and solve as often as you like. It uses the matrix's back end, stream and vector layout.
 * After any failure, SUNGpuSparse_LastError() names the cause.
 *
 * The analysis sorts the rows into *levels*, each of which depends only on earlier levels. It then
 * halves the triangle recursively into *leaves*, which are runs of levels with one method each. The
 * rectangles between the leaves are applied as products.
 */
#ifndef SUNGPU_TRIANGLE_H
#define SUNGPU_TRIANGLE_H

#include <stddef.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The handle of a triangular solver. */
typedef struct SUNGpuTriangle_* SUNGpuTriangle;

/** The flags of SUNGpuTriangle_Create(). */
enum {
  SUNGPUTRIANGLE_LOWER = 1,        /**< Use the lower triangle. */
  SUNGPUTRIANGLE_UPPER = 2,        /**< Use the upper triangle. */
  SUNGPUTRIANGLE_TRANSPOSE = 4,    /**< Solve with the transpose of that triangle. */
  SUNGPUTRIANGLE_UNIT_DIAGONAL = 8 /**< Take the diagonal to be 1, whatever is stored. */
};

/**
 * Creates a triangular solver by analysing the pattern of a matrix.
 *
 * In a DIA matrix, the stored zeros would make every row depend on the one before. There an entry
 * counts only once SUNGpuTriangle_Update() has seen a nonzero value in it, and an update that finds
 * new entries repeats the analysis.
 * @param A A square matrix. Its values are not read.
 * @param flags SUNGPUTRIANGLE_LOWER or SUNGPUTRIANGLE_UPPER, joined by | with any of the other
 *   flags. The other triangle is never read.
 * @return A new solver, which the caller frees with SUNGpuTriangle_Destroy(); or NULL on failure.
 */
SUNGpuTriangle SUNGpuTriangle_Create(SUNMatrix A, int flags);

/**
 * Copies the values of A into T, and waits for the copy.
 *
 * A must be the matrix that T was created from, or a clone of it.
 * @return 0; SUNLS_LUFACT_FAIL if a diagonal entry is zero or missing, or a value is not finite, in
 *   which case the last error names the first such row; or a negative SUNDIALS code.
 */
int SUNGpuTriangle_Update(SUNGpuTriangle T, SUNMatrix A);

/**
 * Solves the triangular system with the right-hand side b for x, which may be b.
 *
 * With device vectors, the call neither waits nor allocates.
 * @return 0 or a negative SUNDIALS code. After a failed update, the call returns that failure and
 *   leaves x unchanged.
 */
int SUNGpuTriangle_Solve(SUNGpuTriangle T, N_Vector x, N_Vector b);

/** Frees T, which may be NULL. */
void SUNGpuTriangle_Destroy(SUNGpuTriangle T);

/** @name Methods
 * @{ */

/** The way in which a leaf is solved. */
typedef enum {
  SUNGPUTRIANGLE_AUTO = 0, /**< A model of the costs chooses. This is the default. */
  /** The leaf is one level, which needs only a product and a scaling. */
  SUNGPUTRIANGLE_DIAGONAL = 1,
  /** One launch for each level, with a thread for each row. */
  SUNGPUTRIANGLE_LEVEL_THREAD = 2,
  SUNGPUTRIANGLE_LEVEL_WARP = 3, /**< One launch for each level, with a warp for each row. */
  /** Level by level in one thread block, with x in shared memory. */
  SUNGPUTRIANGLE_ON_CHIP = 4,
  /** One launch, in which each row waits only for the unknowns that it needs. */
  SUNGPUTRIANGLE_SYNC_FREE = 5,
  /** One launch by columns, with floating-point atomics. The last bits vary between runs. */
  SUNGPUTRIANGLE_SYNC_FREE_ATOMIC = 6,
  /** SpSV of cuSPARSE, whose analysis is repeated in every update. */
  SUNGPUTRIANGLE_CUSPARSE = 7,
  /** Row after row without sorting. CPU threads take different blocks. */
  SUNGPUTRIANGLE_SEQUENTIAL = 8
} SUNGpuTriangleMethod;

/**
 * Repeats the analysis with one method for all leaves. SUNGpuTriangle_Update() must follow.
 *
 * So that one program serves both back ends, the CPU runs the GPU's methods as LEVEL_THREAD, and
 * the GPU runs SEQUENTIAL as ON_CHIP. On the CPU, AUTO means SEQUENTIAL, which makes one leaf that
 * counts as one level. AUTO never takes SYNC_FREE_ATOMIC or CUSPARSE.
 * @param T The solver.
 * @param method The method. A leaf of one level is always DIAGONAL.
 * @param max_leaf_rows The most rows in a leaf of several levels, or 0 for no limit.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuTriangle_SetMethod(SUNGpuTriangle T, SUNGpuTriangleMethod method,
                             sunindextype max_leaf_rows);

/** The description of one leaf. */
typedef struct {
  SUNGpuTriangleMethod method; /**< The leaf's method, which is never SUNGPUTRIANGLE_AUTO. */
  sunindextype levels;         /**< The number of its levels. */
  /**
   * The number of its rows. A row with over 256 entries is cut into pieces, each of which counts.
   */
  sunindextype rows;
} SUNGpuTriangleLeaf;

/**
 * Stores in count the number of leaves.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuTriangle_GetNumLeaves(SUNGpuTriangle T, sunindextype* count);

/**
 * Stores in leaf the description of leaf number index.
 *
 * The leaves count from 0, in the order in which they are solved.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuTriangle_GetLeaf(SUNGpuTriangle T, sunindextype index, SUNGpuTriangleLeaf* leaf);

/**
 * Stores in bytes how much of the matrix's memory space T holds.
 *
 * That is about 16 bytes for each entry and 30 for each row.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuTriangle_GetMemoryBytes(SUNGpuTriangle T, size_t* bytes);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
