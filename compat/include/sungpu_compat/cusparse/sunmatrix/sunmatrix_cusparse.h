/**
 * @file
 * The interface of SUNDIALS' cuSPARSE matrix, implemented by this library.
 *
 * Link SunGpuSparse::cusparse_compat. A program may include either this header or SUNDIALS' own,
 * and docs/guide/migration.md lists what differs. On failure a function returns NULL, -1 or a
 * negative SUNDIALS code, and SUNGpuSparse_LastError() names the cause.
 */
#ifndef SUNGPU_COMPAT_SUNMATRIX_CUSPARSE_H
#define SUNGPU_COMPAT_SUNMATRIX_CUSPARSE_H

#include <cuda_runtime.h>
#include <cusparse.h>
#include <stdio.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_memory.h>

#if !defined(__cplusplus)
/** An execution policy. Only a SUNDIALS that was built with CUDA defines this type. */
typedef struct SUNCudaExecPolicy SUNCudaExecPolicy;
#elif __has_include(<sundials/sundials_cuda_policies.hpp>)
#include <sundials/sundials_cuda_policies.hpp>
#else
class SUNCudaExecPolicy;
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The type of a matrix that is one CSR block. */
#define SUNMAT_CUSPARSE_CSR 0

/** The type of a block-diagonal matrix whose blocks share one CSR pattern. */
#define SUNMAT_CUSPARSE_BCSR 1

/** @name Constructors
 * @{ */

/**
 * Creates an M x N matrix in CSR with NNZ stored values, whose pattern is uploaded later.
 *
 * The matrix works on the stream that the handle cusp has during this call.
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_cuSparse_NewCSR(int M, int N, int NNZ, cusparseHandle_t cusp,
                                    SUNContext sunctx);

/**
 * Creates a block-diagonal matrix whose blocks share one CSR pattern, which is uploaded later.
 * @param nblocks The number of blocks.
 * @param blockrows,blockcols The size of one block, which must be square.
 * @param blocknnz The stored values of one block. Their columns count within the block.
 * @param cusp,sunctx As for SUNMatrix_cuSparse_NewCSR().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_cuSparse_NewBlockCSR(int nblocks, int blockrows, int blockcols, int blocknnz,
                                         cusparseHandle_t cusp, SUNContext sunctx);

/**
 * Creates a CSR matrix around the caller's device arrays.
 * @param mat_descr A descriptor, which must be zero-based. It is borrowed.
 * @param rowptrs,colind,data The pattern and the values, in device memory. They are borrowed.
 * @param M,N,NNZ,cusp,sunctx As for SUNMatrix_cuSparse_NewCSR().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_cuSparse_MakeCSR(cusparseMatDescr_t mat_descr, int M, int N, int NNZ,
                                     int* rowptrs, int* colind, sunrealtype* data,
                                     cusparseHandle_t cusp, SUNContext sunctx);

/** @} */

/** @name Sizes
 * @{ */

/** Returns SUNMAT_CUSPARSE_CSR or SUNMAT_CUSPARSE_BCSR. */
int SUNMatrix_cuSparse_SparseType(SUNMatrix A);

/** Returns the number of rows of all blocks together. */
int SUNMatrix_cuSparse_Rows(SUNMatrix A);

/** Returns the number of columns of all blocks together. */
int SUNMatrix_cuSparse_Columns(SUNMatrix A);

/** Returns the number of stored values of all blocks, or -1 if that does not fit an int. */
int SUNMatrix_cuSparse_NNZ(SUNMatrix A);

/** Returns the number of blocks. */
int SUNMatrix_cuSparse_NumBlocks(SUNMatrix A);

/** Returns the number of rows of one block. */
int SUNMatrix_cuSparse_BlockRows(SUNMatrix A);

/** Returns the number of columns of one block. */
int SUNMatrix_cuSparse_BlockColumns(SUNMatrix A);

/** Returns the number of stored values of one block. */
int SUNMatrix_cuSparse_BlockNNZ(SUNMatrix A);

/** @} */

/** @name The device arrays, which are writable and never move
 * @{ */

/** Returns the address of the values, which are stored block after block. */
sunrealtype* SUNMatrix_cuSparse_Data(SUNMatrix A);

/** Returns the address of the values of block number blockidx, from 0. */
sunrealtype* SUNMatrix_cuSparse_BlockData(SUNMatrix A, int blockidx);

/** Returns the address of the row pointers of one block. */
int* SUNMatrix_cuSparse_IndexPointers(SUNMatrix A);

/** Returns the address of the column indices of one block. */
int* SUNMatrix_cuSparse_IndexValues(SUNMatrix A);

/** Returns the matrix's cuSPARSE descriptor, which the caller must not destroy. */
cusparseMatDescr_t SUNMatrix_cuSparse_MatDescr(SUNMatrix A);

/**
 * Queues a copy from the host to A on the matrix's stream.
 * @param A The matrix.
 * @param h_data,h_idxptrs,h_idxvals The values, the row pointers and the column indices, in host
 *   memory. An array that is NULL is skipped.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_cuSparse_CopyToDevice(SUNMatrix A, sunrealtype* h_data, int* h_idxptrs,
                                    int* h_idxvals);

/**
 * Queues a copy from A to the host on the matrix's stream.
 * @param A,h_data,h_idxptrs,h_idxvals As for SUNMatrix_cuSparse_CopyToDevice().
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_cuSparse_CopyFromDevice(SUNMatrix A, sunrealtype* h_data, int* h_idxptrs,
                                      int* h_idxvals);

/** @} */

/** @name Settings, which later clones inherit
 * @{ */

/**
 * Declares whether the pattern of A is fixed. By default it is not.
 *
 * A fixed pattern survives SUNMatZero, and is not read again before each use.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_cuSparse_SetFixedPattern(SUNMatrix A, sunbooleantype yesno);

/**
 * Moves A to the stream of exec_policy, whose sizes are ignored. NULL keeps the present stream.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_cuSparse_SetKernelExecPolicy(SUNMatrix A, SUNCudaExecPolicy* exec_policy);

/** @} */

/** @name The operations behind SUNDIALS' generic calls
 * @{ */

/** Implements SUNMatGetID: returns SUNMATRIX_CUSPARSE. */
SUNMatrix_ID SUNMatGetID_cuSparse(SUNMatrix A);

/** Implements SUNMatClone: returns a new matrix like A, which the caller frees. */
SUNMatrix SUNMatClone_cuSparse(SUNMatrix A);

/** Implements SUNMatDestroy: frees A. */
void SUNMatDestroy_cuSparse(SUNMatrix A);

/** Implements SUNMatZero: clears the values, and also the pattern unless it is fixed. */
int SUNMatZero_cuSparse(SUNMatrix A);

/** Implements SUNMatCopy: B = A. */
int SUNMatCopy_cuSparse(SUNMatrix A, SUNMatrix B);

/** Implements SUNMatScaleAdd: A = c A + B. */
int SUNMatScaleAdd_cuSparse(sunrealtype c, SUNMatrix A, SUNMatrix B);

/** Implements SUNMatScaleAddI: A = c A + I. */
int SUNMatScaleAddI_cuSparse(sunrealtype c, SUNMatrix A);

/** Implements SUNMatMatvecSetup, which is optional before a product. */
int SUNMatMatvecSetup_cuSparse(SUNMatrix A);

/** Implements SUNMatMatvec: y = A x. */
int SUNMatMatvec_cuSparse(SUNMatrix A, N_Vector x, N_Vector y);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
