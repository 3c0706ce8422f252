/**
 * @file
 * A block-diagonal sparse matrix whose blocks share one pattern, in host or CUDA device memory.
 *
 * Link SunGpuSparse::sunmatrix_gpusparse. A *block* is one diagonal block, and *nnz* is the number
 * of stored values of one block. After any failure, SUNGpuSparse_LastError() names the cause.
 *
 * SUNDIALS' generic calls work on this matrix as follows.
 * - SUNMatZero clears the values and the implicit diagonal, and keeps the pattern.
 * - SUNMatCopy and SUNMatScaleAdd take any source whose pattern lies within the destination's.
 *   Otherwise they fail and name the first entry that the destination lacks.
 * - SUNMatScaleAddI reaches stored, duplicated and absent diagonal entries alike.
 * - SUNMatMatvec needs different vectors x and y.
 * - SUNMatClone never returns NULL, which SUNDIALS would dereference. If memory runs out, every
 *   operation on the clone fails instead.
 * - SUNMatGetID returns SUNMATRIX_CUSTOM. An integrator therefore needs either a Jacobian callback
 *   or this library's difference quotients, such as SUNGpuJac_AttachCVode().
 */
#ifndef SUNMATRIX_GPUSPARSE_H
#define SUNMATRIX_GPUSPARSE_H

#include <stddef.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_memory.h>
#include <sundials/sundials_nvector.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Constructors
 * @{ */

/**
 * Creates a matrix of zeros whose blocks share one zero-based CSR pattern.
 *
 * The pattern is copied from host memory. The columns of a row may be unsorted, the values of a
 * duplicated entry add up, and the diagonal need not be stored. With one block, this is a plain CSR
 * matrix.
 * @param nblocks The number of blocks.
 * @param n The number of rows, and of columns, of one block.
 * @param rowptr The n + 1 offsets at which the rows start in colind. The last offset is nnz.
 * @param colind The column, within the block, of each of the nnz stored values.
 * @param memory SUNMEMTYPE_HOST for the CPU back end, or SUNMEMTYPE_DEVICE for the current CUDA
 *   device and its default stream.
 * @param sunctx The SUNDIALS context.
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparse(sunindextype nblocks, sunindextype n, const sunindextype* rowptr,
                              const sunindextype* colind, SUNMemoryType memory, SUNContext sunctx);

/**
 * Creates a CSR matrix that uses the caller's memory helper and CUDA stream.
 *
 * The helper and the stream are borrowed. Both must outlive the matrix, its clones, its solver, and
 * any vector that is given to SUNGpuSparse_UseWorstBlockNorm(), with that vector's clones.
 * @param nblocks,n,rowptr,colind,memory,sunctx As for SUNMatrix_GpuSparse().
 * @param helper Supplies the values, factors, device tables and workspace of the matrix, its clones
 *   and its solver. With NULL, device memory comes from the library's own pool.
 * @param cuda_stream The cudaStream_t on which all work is queued, or NULL for the default stream.
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparseWithMemHelp(sunindextype nblocks, sunindextype n,
                                         const sunindextype* rowptr, const sunindextype* colind,
                                         SUNMemoryType memory, SUNMemoryHelper helper,
                                         void* cuda_stream, SUNContext sunctx);

/**
 * Creates a matrix of zeros whose blocks share one zero-based CSC pattern.
 * @param colptr The n + 1 offsets at which the columns start in rowind.
 * @param rowind The row, within the block, of each of the nnz stored values.
 * @param nblocks,n,memory,helper,cuda_stream,sunctx As for SUNMatrix_GpuSparseWithMemHelp().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparseCSC(sunindextype nblocks, sunindextype n, const sunindextype* colptr,
                                 const sunindextype* rowind, SUNMemoryType memory,
                                 SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx);

/**
 * Creates a matrix of zeros with dense, column-major blocks.
 *
 * Entry (i, j) is value number `j*n + i` of its block.
 * @param nblocks,n,memory,helper,cuda_stream,sunctx As for SUNMatrix_GpuSparseWithMemHelp().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparseDense(sunindextype nblocks, sunindextype n, SUNMemoryType memory,
                                   SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx);

/** The storage format of a block. */
typedef enum {
  SUNGPUSPARSE_CSR = 0, /**< Compressed sparse rows. */
  SUNGPUSPARSE_CSC = 1, /**< Compressed sparse columns. Dense blocks count as CSC. */
  SUNGPUSPARSE_DIA = 2  /**< Whole diagonals. */
} SUNGpuSparseFormat;

/**
 * Creates a matrix of zeros from a CSR or CSC pattern that may be one-based or rectangular.
 *
 * A rectangular matrix must be a single block. SUNMatScaleAddI, the conversion to DIA, the solvers
 * and the preconditioners refuse it.
 * @param rows,columns The size of one block.
 * @param format SUNGPUSPARSE_CSR or SUNGPUSPARSE_CSC.
 * @param index_base The number, 0 or 1, from which pointers and indices count. The functions that
 *   return the pattern count from 0 either way.
 * @param pointers The offsets at which the rows (CSR) or columns (CSC) start, and then their end.
 * @param indices The column (CSR) or row (CSC) of each stored value.
 * @param nblocks,memory,helper,cuda_stream,sunctx As for SUNMatrix_GpuSparseWithMemHelp().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparseCompressed(sunindextype nblocks, sunindextype rows,
                                        sunindextype columns, SUNGpuSparseFormat format,
                                        int index_base, const sunindextype* pointers,
                                        const sunindextype* indices, SUNMemoryType memory,
                                        SUNMemoryHelper helper, void* cuda_stream,
                                        SUNContext sunctx);

/**
 * Creates a matrix of zeros that is stored by diagonals.
 *
 * Entry `(i, i + offsets[d])` is value number `d*pitch + i` of its block, where pitch is
 * SUNMatrix_GpuSparse_DiagonalPitch(). The values that fall outside the block are padding. Padding
 * counts in nnz and may hold anything, even NaN. Operations may change it, but it never reaches a
 * result.
 * @param ndiagonals The number of stored diagonals, which may be 0.
 * @param offsets Each diagonal's column minus its row, in host memory. The offsets must be distinct
 *   and lie from 1 - n to n - 1, in any order.
 * @param nblocks,n,memory,helper,cuda_stream,sunctx As for SUNMatrix_GpuSparseWithMemHelp().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparseDIA(sunindextype nblocks, sunindextype n, sunindextype ndiagonals,
                                 const sunindextype* offsets, SUNMemoryType memory,
                                 SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx);

/** @} */

/** @name Conversions, each of which waits for its copies
 * @{ */

/**
 * Creates a matrix of one block as a copy of one of SUNDIALS' sparse matrices.
 * @param S A SUNSparseMatrix. The copy has its format, its pattern and its order of values.
 * @param memory,helper,cuda_stream,sunctx As for SUNMatrix_GpuSparseWithMemHelp().
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparseFromSparse(SUNMatrix S, SUNMemoryType memory, SUNMemoryHelper helper,
                                        void* cuda_stream, SUNContext sunctx);

/**
 * Sets A to the values of one of SUNDIALS' sparse matrices.
 * @param A The destination, which keeps its pattern.
 * @param S A SUNSparseMatrix in CSR or CSC of the size of all blocks together, with its rows and
 *   columns in the order of A's vector layout. Its pattern must lie within A's.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_CopyFromSparse(SUNMatrix A, SUNMatrix S);

/**
 * Sets one of SUNDIALS' sparse matrices to the entries of A.
 * @param A The source. Its duplicates are added up, and its implicit diagonal is included.
 * @param S A SUNSparseMatrix of the size and order that SUNMatrix_GpuSparse_CopyFromSparse() needs.
 *   It keeps its format, gets sorted entries, and grows if it must.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_CopyToSparse(SUNMatrix A, SUNMatrix S);

/**
 * Creates a CSR copy of A, with sorted rows and without duplicates or padding.
 *
 * The copy starts with A's memory space, helper, stream and vector layout, and is independent of A
 * from then on. Zeros on the diagonals of a DIA matrix stay stored.
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparse_ToCSR(SUNMatrix A);

/**
 * Creates a DIA copy of A, with increasing offsets.
 * @param A The source. The copy starts with its memory space, helper, stream and vector layout.
 * @param max_fill The call fails if the diagonals, of n values each, would hold more than max_fill
 *   times as many values as A has entries. 0 stands for 3.
 * @return A new matrix, which the caller frees with SUNMatDestroy; or NULL on failure.
 */
SUNMatrix SUNMatrix_GpuSparse_ToDIA(SUNMatrix A, sunrealtype max_fill);

/** @} */

/** @name Products
 * @{ */

/**
 * Computes y = alpha A x + beta y, for different vectors x and y.
 *
 * If beta is 0, y is not read. If alpha is 0, a NaN in A or x still reaches y. With device vectors,
 * the call neither waits nor allocates device memory.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_Multiply(SUNMatrix A, sunrealtype alpha, N_Vector x, sunrealtype beta,
                                 N_Vector y);

/**
 * Computes y[k] = alpha A x[k] + beta y[k] for each k from 0 to count - 1.
 *
 * The results are bit for bit those of separate calls of SUNMatrix_GpuSparse_Multiply(). Each y[k]
 * must differ from every other y and from every x.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_MultiplyMany(SUNMatrix A, int count, sunrealtype alpha, const N_Vector* x,
                                     sunrealtype beta, const N_Vector* y);

/** @} */

/** @name Values
 * @{ */

/**
 * Returns the address of the values, in the matrix's memory space, or NULL on failure.
 *
 * Value k of block b is at `[(size_t)b * nnz + k]`, where k follows the order of the pattern that
 * the constructor was given. The matrix owns the array, and its address never changes.
 */
sunrealtype* SUNMatrix_GpuSparse_Data(SUNMatrix A);

/**
 * Copies all nblocks * nnz values from host_values into A, and waits for the copy.
 *
 * The order is that of SUNMatrix_GpuSparse_Data(). The implicit diagonal is cleared.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_SetValues(SUNMatrix A, const sunrealtype* host_values);

/**
 * Copies all nblocks * nnz values of A to host_values, and waits for the copy.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_GetValues(SUNMatrix A, sunrealtype* host_values);

/**
 * Stores in value the *implicit diagonal*: the one value of all diagonal entries that the pattern
 * does not store.
 *
 * SUNMatScaleAddI sets this value. SUNMatZero and SUNMatrix_GpuSparse_SetValues() clear it, but a
 * write through SUNMatrix_GpuSparse_Data() cannot. Once that address has been fetched, a
 * SUNMatScaleAddI or SUNMatScaleAdd that would carry an old implicit diagonal over is therefore
 * refused. Call SUNMatZero before each refill.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_GetImplicitDiagonal(SUNMatrix A, sunrealtype* value);

/**
 * Writes one block as a Matrix Market file that keeps every bit, and waits for the block's values.
 * @param A The matrix. Its duplicates are added up, and its implicit diagonal is included.
 * @param block The block's number, from 0.
 * @param path The file to write.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_WriteBlock(SUNMatrix A, sunindextype block, const char* path);

/** @} */

/** @name Settings, which a matrix shares with its clones and its solver
 * @{ */

/**
 * Queues all later work of A on cuda_stream, a borrowed cudaStream_t.
 *
 * The new stream first waits for the work that is queued on the old one. A host matrix ignores the
 * stream.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_SetStream(SUNMatrix A, void* cuda_stream);

/** The index at which a vector holds unknown i of block b. */
typedef enum {
  SUNGPUSPARSE_BLOCK_MAJOR = 0,  /**< At `b*n + i`. This is the default. */
  SUNGPUSPARSE_UNKNOWN_MAJOR = 1 /**< At `i*nblocks + b`. */
} SUNGpuSparseVectorLayout;

/**
 * Sets the layout of the vectors that A and its solver work on. The values of A do not move.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_SetVectorLayout(SUNMatrix A, SUNGpuSparseVectorLayout layout);

/** @} */

/** @name Properties
 * @{ */

/** Returns the number of blocks, or -1 if A is not a matrix of this library. */
sunindextype SUNMatrix_GpuSparse_NumBlocks(SUNMatrix A);

/** Returns the number of rows of one block, or -1 on failure. */
sunindextype SUNMatrix_GpuSparse_BlockSize(SUNMatrix A);

/** Returns the number of columns of one block, or -1 on failure. */
sunindextype SUNMatrix_GpuSparse_BlockColumns(SUNMatrix A);

/** Returns nnz, the stored values of one block with duplicates and padding, or -1 on failure. */
sunindextype SUNMatrix_GpuSparse_BlockNNZ(SUNMatrix A);

/** Returns the storage format, or SUNGPUSPARSE_CSR on failure. */
SUNGpuSparseFormat SUNMatrix_GpuSparse_Format(SUNMatrix A);

/** Returns SUNMEMTYPE_DEVICE for a device matrix, and otherwise SUNMEMTYPE_HOST. */
SUNMemoryType SUNMatrix_GpuSparse_MemoryType(SUNMatrix A);

/** Returns the cudaStream_t on which a Jacobian callback should launch, or NULL on failure. */
void* SUNMatrix_GpuSparse_Stream(SUNMatrix A);

/** Returns the vector layout, or SUNGPUSPARSE_BLOCK_MAJOR on failure. */
SUNGpuSparseVectorLayout SUNMatrix_GpuSparse_VectorLayout(SUNMatrix A);

/**
 * Returns the zero-based rowptr or colptr of a block, or NULL for DIA and on failure.
 *
 * The matrix owns the array, which lies in its memory space.
 */
const int* SUNMatrix_GpuSparse_IndexPointers(SUNMatrix A);

/**
 * Returns the row of each of a block's nnz stored values, or NULL on failure.
 *
 * The matrix owns the array, which lies in its memory space. Padding has the row -1.
 */
const int* SUNMatrix_GpuSparse_EntryRows(SUNMatrix A);

/**
 * Returns the column of each of a block's nnz stored values, or NULL on failure.
 *
 * The matrix owns the array, which lies in its memory space. Padding has the column -1.
 */
const int* SUNMatrix_GpuSparse_EntryColumns(SUNMatrix A);

/** Returns the number of stored diagonals, or -1 if A is not a DIA matrix. */
sunindextype SUNMatrix_GpuSparse_NumDiagonals(SUNMatrix A);

/**
 * Returns the number of values from the start of one diagonal to the start of the next, or -1 if A
 * is not a DIA matrix.
 *
 * The pitch is n, which from 128 on is rounded up to a multiple of 16.
 */
sunindextype SUNMatrix_GpuSparse_DiagonalPitch(SUNMatrix A);

/**
 * Returns the offsets of the diagonals, or NULL if A is not a DIA matrix.
 *
 * The matrix owns the array, which lies in its memory space.
 */
const int* SUNMatrix_GpuSparse_DiagonalOffsets(SUNMatrix A);

/**
 * Stores in bytes how much of its memory space A holds for its values and its pattern.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNMatrix_GpuSparse_GetMemoryBytes(SUNMatrix A, size_t* bytes);

/** @} */

/** @name Accuracy per block
 * @{ */

/**
 * Makes an integrator that solves with A or its clones keep SUNDIALS' own error norm, which
 * averages over all blocks.
 *
 * By default, an integrator that has SUNLinSol_GpuChol() or SUNLinSol_GpuKrylov() uses the
 * *worst-block norm*: each weighted RMS norm is that of the worst block, so that idle blocks cannot
 * dilute the error of an active one.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuSparse_UseAverageNorm(SUNMatrix A);

/**
 * Gives a vector the worst-block norm permanently, for example for an integrator with another
 * linear solver.
 * @param y The vector. Its later clones inherit the norm, so make this call before the integrator
 *   is initialised, but after any call of the N_VEnable functions.
 * @param A The matrix whose present blocks and vector layout the norm is to use.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuSparse_UseWorstBlockNorm(N_Vector y, SUNMatrix A);

/**
 * Finds the block that was worst in the last norm that the integrator of A took.
 *
 * After a step or IDACalcIC has failed, this is the block to look at.
 * @param A The matrix.
 * @param[out] block The block's number, or -1 before the first norm or if another rank has the
 *   block.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuSparse_GetLimitingBlock(SUNMatrix A, sunindextype* block);

/**
 * Finds the block of a vector that has the largest weighted RMS norm.
 *
 * A block with a NaN counts as the worst. Given an integrator's local errors and error weights, the
 * call finds the block that limits the step.
 * @param x A vector that has the worst-block norm.
 * @param weights The weight of each unknown.
 * @param[out] block The block's number, or -1 if another rank has the block.
 * @return 0, or a negative SUNDIALS code.
 */
int SUNGpuSparse_GetWorstBlock(N_Vector x, N_Vector weights, sunindextype* block);

/** @} */

/** @name The library
 * @{ */

/**
 * Returns whether the library was built with CUDA and has code for the current GPU.
 *
 * If it returns SUNFALSE, SUNGpuSparse_LastError() says why.
 */
sunbooleantype SUNGpuSparse_DeviceAvailable(void);

/**
 * Makes one of the visible GPUs the calling thread's current one, for a program without CUDA calls.
 * @param turn The GPU's index, modulo their number. If each MPI rank passes its rank on its node,
 *   the ranks share out the node's GPUs.
 * @return 0, or a negative SUNDIALS code if there is no GPU.
 */
int SUNGpuSparse_ChooseDevice(int turn);

/**
 * Returns the message of this thread's last failure, or an empty string if there was none.
 *
 * The library owns the text, which is valid until this thread's next failure.
 */
const char* SUNGpuSparse_LastError(void);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
