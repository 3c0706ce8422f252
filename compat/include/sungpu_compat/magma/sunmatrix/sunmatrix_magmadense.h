/**
 * @file
 * The interface of SUNDIALS' MAGMA matrix, implemented by this library.
 *
 * Link SunGpuSparse::magma_compat. A program may include either this header or SUNDIALS' own, and
 * docs/guide/migration.md lists what differs. On failure a function returns NULL, -1 or a negative
 * SUNDIALS code, and SUNGpuSparse_LastError() names the cause.
 */
#ifndef SUNGPU_COMPAT_SUNMATRIX_MAGMADENSE_H
#define SUNGPU_COMPAT_SUNMATRIX_MAGMADENSE_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_memory.h>

#ifndef SUNDIALS_MAGMA_BACKENDS_CUDA
/** Programs test this macro to choose between CUDA and HIP. A SUNDIALS without MAGMA lacks it. */
#define SUNDIALS_MAGMA_BACKENDS_CUDA
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** @name Constructors
 * @{ */

/**
 * Creates a block-diagonal matrix of zeros with dense, column-major blocks.
 * @param nblocks The number of blocks.
 * @param M,N The rows and columns of one block. A block may be rectangular only if the matrix has
 * just one.
 * @param memtype SUNMEMTYPE_DEVICE or SUNMEMTYPE_UVM.
 * @param memhelper The borrowed helper that supplies the memory for the values.
 * @param queue The borrowed cudaStream_t on which the matrix works.
 * @param sunctx The SUNDIALS context.
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_MagmaDenseBlock(sunindextype nblocks, sunindextype M, sunindextype N,
                                    SUNMemoryType memtype, SUNMemoryHelper memhelper, void* queue,
                                    SUNContext sunctx);

/** Creates a matrix of one block, as SUNMatrix_MagmaDenseBlock() does. */
SUNMatrix SUNMatrix_MagmaDense(sunindextype M, sunindextype N, SUNMemoryType memtype,
                               SUNMemoryHelper memhelper, void* queue, SUNContext sunctx);

/** @} */

/** @name Sizes
 * @{ */

/** Returns the number of rows of all blocks together. */
sunindextype SUNMatrix_MagmaDense_Rows(SUNMatrix A);

/** Returns the number of columns of all blocks together. */
sunindextype SUNMatrix_MagmaDense_Columns(SUNMatrix A);

/** Returns the number of values of all blocks together. */
sunindextype SUNMatrix_MagmaDense_LData(SUNMatrix A);

/** Returns the number of blocks. */
sunindextype SUNMatrix_MagmaDense_NumBlocks(SUNMatrix A);

/** Returns the number of rows of one block. */
sunindextype SUNMatrix_MagmaDense_BlockRows(SUNMatrix A);

/** Returns the number of columns of one block. */
sunindextype SUNMatrix_MagmaDense_BlockColumns(SUNMatrix A);

/** Returns the number of values of one block. */
sunindextype SUNMatrix_MagmaDense_BlockLData(SUNMatrix A);

/** @} */

/** @name The values, which lie in the matrix's memory space
 * @{ */

/** Returns the address of the values, which are stored block after block. */
sunrealtype* SUNMatrix_MagmaDense_Data(SUNMatrix A);

/** Returns the address of block k, from 0. */
sunrealtype* SUNMatrix_MagmaDense_Block(SUNMatrix A, sunindextype k);

/** Returns the address of column j, which counts from 0 over all blocks. */
sunrealtype* SUNMatrix_MagmaDense_Column(SUNMatrix A, sunindextype j);

/** Returns the address of column j of block k, both from 0. */
sunrealtype* SUNMatrix_MagmaDense_BlockColumn(SUNMatrix A, sunindextype k, sunindextype j);

/**
 * Returns an array with the address of each block.
 *
 * The first call makes the array, in the matrix's memory space. The matrix owns it.
 */
sunrealtype** SUNMatrix_MagmaDense_BlockData(SUNMatrix A);

/**
 * Copies all values from the host array h_data to A, and waits for the copy.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_MagmaDense_CopyToDevice(SUNMatrix A, sunrealtype* h_data);

/**
 * Copies all values from A to the host array h_data, and waits for the copy.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_MagmaDense_CopyFromDevice(SUNMatrix A, sunrealtype* h_data);

/** Writes all blocks to standard output. */
void SUNMatrix_MagmaDense_Print(SUNMatrix A);

/** @} */

/** @name The operations behind SUNDIALS' generic calls
 * @{ */

/** Implements SUNMatGetID: returns SUNMATRIX_MAGMADENSE. */
SUNMatrix_ID SUNMatGetID_MagmaDense(SUNMatrix A);

/** Implements SUNMatClone: returns a new matrix like A, which the caller frees. */
SUNMatrix SUNMatClone_MagmaDense(SUNMatrix A);

/** Implements SUNMatDestroy: frees A. */
void SUNMatDestroy_MagmaDense(SUNMatrix A);

/** Implements SUNMatZero: sets the values to zero. */
int SUNMatZero_MagmaDense(SUNMatrix A);

/** Implements SUNMatCopy: B = A. */
int SUNMatCopy_MagmaDense(SUNMatrix A, SUNMatrix B);

/** Implements SUNMatScaleAdd: A = c A + B. */
int SUNMatScaleAdd_MagmaDense(sunrealtype c, SUNMatrix A, SUNMatrix B);

/** Implements SUNMatScaleAddI: A = c A + I. */
int SUNMatScaleAddI_MagmaDense(sunrealtype c, SUNMatrix A);

/** Implements SUNMatMatvecSetup, which is optional before a product. */
int SUNMatMatvecSetup_MagmaDense(SUNMatrix A);

/** Implements SUNMatMatvec: y = A x. */
int SUNMatMatvec_MagmaDense(SUNMatrix A, N_Vector x, N_Vector y);

/** Implements SUNMatSpace: reports the storage in real and integer words. */
int SUNMatSpace_MagmaDense(SUNMatrix A, long* lenrw, long* leniw);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
