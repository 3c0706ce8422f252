/* SUNMatrix_GpuSparse: a block-diagonal sparse matrix whose blocks share one pattern, in host or
   CUDA device memory. Zero, Copy, Clone, ScaleAdd, ScaleAddI, Matvec and Destroy go through
   SUNDIALS' generic calls.

   A constructor returns NULL on failure, and a status is 0 or a negative SUNDIALS code.
   SUNGpuSparse_LastError then names the cause. */
#ifndef SUNMATRIX_GPUSPARSE_H
#define SUNMATRIX_GPUSPARSE_H

#include <stddef.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_memory.h>
#include <sundials/sundials_nvector.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Constructors ---- */

/* nblocks blocks of n x n with one zero-based CSR pattern, copied from host memory; one block is
   plain CSR. Columns may be unsorted, duplicates add up, and the diagonal need not be stored.
   memory is SUNMEMTYPE_HOST (CPU back end) or SUNMEMTYPE_DEVICE (the current CUDA device, default
   stream). The values start at zero. */
SUNMatrix SUNMatrix_GpuSparse(sunindextype nblocks, sunindextype n, const sunindextype* rowptr,
                              const sunindextype* colind, SUNMemoryType memory, SUNContext sunctx);

/* The same on the caller's stream (a cudaStream_t), with all memory, the solver's too, from helper.
   Either may be NULL. Both are borrowed, and must outlive the matrix, its clones, its solver, and
   any vector that is given to SUNGpuSparse_UseWorstBlockNorm. */
SUNMatrix SUNMatrix_GpuSparseWithMemHelp(sunindextype nblocks, sunindextype n,
                                         const sunindextype* rowptr, const sunindextype* colind,
                                         SUNMemoryType memory, SUNMemoryHelper helper,
                                         void* cuda_stream, SUNContext sunctx);

/* The same from a CSC pattern. */
SUNMatrix SUNMatrix_GpuSparseCSC(sunindextype nblocks, sunindextype n, const sunindextype* colptr,
                                 const sunindextype* rowind, SUNMemoryType memory,
                                 SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx);

/* The same with dense column-major blocks: (i, j) is entry j*n + i of its block. */
SUNMatrix SUNMatrix_GpuSparseDense(sunindextype nblocks, sunindextype n, SUNMemoryType memory,
                                   SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx);

typedef enum {
  SUNGPUSPARSE_CSR = 0,
  SUNGPUSPARSE_CSC = 1,
  SUNGPUSPARSE_DIA = 2
} SUNGpuSparseFormat;

/* The same from a CSR or CSC pattern whose pointers and indices count from index_base, 0 or 1; the
   getters count from 0 either way. A single block may be rectangular: it has every operation but
   ScaleAddI, and no solver. */
SUNMatrix SUNMatrix_GpuSparseCompressed(sunindextype nblocks, sunindextype rows,
                                        sunindextype columns, SUNGpuSparseFormat format,
                                        int index_base, const sunindextype* pointers,
                                        const sunindextype* indices, SUNMemoryType memory,
                                        SUNMemoryHelper helper, void* cuda_stream,
                                        SUNContext sunctx);

/* The same stored by diagonals, whose offsets are distinct, in any order, and from 1 - n to n - 1.
   Entry (i, i + offsets[d]) is entry d*pitch + i of its block, for the DiagonalPitch below. The
   rest is padding, which counts in BlockNNZ, may hold anything, and never reaches a result. */
SUNMatrix SUNMatrix_GpuSparseDIA(sunindextype nblocks, sunindextype n, sunindextype ndiagonals,
                                 const sunindextype* offsets, SUNMemoryType memory,
                                 SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx);

/* ---- Conversions. Each waits for its copies. ---- */

/* One block with the format, the pattern and the values of S, a SUNSparseMatrix, in its order. */
SUNMatrix SUNMatrix_GpuSparseFromSparse(SUNMatrix S, SUNMemoryType memory, SUNMemoryHelper helper,
                                        void* cuda_stream, SUNContext sunctx);

/* A = S and S = A, for a SUNSparseMatrix in CSR or CSC of the size of all blocks together, ordered
   as A's vectors are. A keeps its pattern, within which that of S must lie. S keeps its format,
   takes A's entries in sorted order, and grows if it must. */
int SUNMatrix_GpuSparse_CopyFromSparse(SUNMatrix A, SUNMatrix S);
int SUNMatrix_GpuSparse_CopyToSparse(SUNMatrix A, SUNMatrix S);

/* A new matrix equal to A, which starts with A's memory, helper, stream and layout. ToCSR has
   sorted rows without duplicates or padding. ToDIA has rising offsets, and refuses if its diagonals
   of n values each would hold over max_fill times A's entries; 0 means 3. */
SUNMatrix SUNMatrix_GpuSparse_ToCSR(SUNMatrix A);
SUNMatrix SUNMatrix_GpuSparse_ToDIA(SUNMatrix A, sunrealtype max_fill);

/* ---- Products ---- */

/* y = alpha A x + beta y, for different vectors x and y. With beta = 0, y is not read. */
int SUNMatrix_GpuSparse_Multiply(SUNMatrix A, sunrealtype alpha, N_Vector x, sunrealtype beta,
                                 N_Vector y);

/* The same for count pairs, with the bits of one call each. No y may be another y, or any x. */
int SUNMatrix_GpuSparse_MultiplyMany(SUNMatrix A, int count, sunrealtype alpha, const N_Vector* x,
                                     sunrealtype beta, const N_Vector* y);

/* ---- Values ---- */

/* Entry k of block b, in the caller's own order, is at [(size_t)b * nnz + k], in the matrix's
   memory. The pointer never changes. */
sunrealtype* SUNMatrix_GpuSparse_Data(SUNMatrix A);

/* Copy all values from or to the host, and wait for the copy. */
int SUNMatrix_GpuSparse_SetValues(SUNMatrix A, const sunrealtype* host_values);
int SUNMatrix_GpuSparse_GetValues(SUNMatrix A, sunrealtype* host_values);

/* The one value of all diagonal entries that the pattern does not store. ScaleAddI sets it; Zero
   and SetValues clear it, but writing through the data pointer cannot. So once that pointer has
   been fetched, a second ScaleAddI or ScaleAdd without one of those two between them is refused. */
int SUNMatrix_GpuSparse_GetImplicitDiagonal(SUNMatrix A, sunrealtype* value);

/* Writes one block as a Matrix Market file that keeps every bit, and waits for its values. */
int SUNMatrix_GpuSparse_WriteBlock(SUNMatrix A, sunindextype block, const char* path);

/* ---- Settings, which a matrix shares with its clones and its solver ---- */

/* Work on the new stream waits for what is queued on the old one. A host matrix ignores it. */
int SUNMatrix_GpuSparse_SetStream(SUNMatrix A, void* cuda_stream);

/* Where a vector holds unknown i of block b. */
typedef enum {
  SUNGPUSPARSE_BLOCK_MAJOR = 0,  /* at b*n + i; the default */
  SUNGPUSPARSE_UNKNOWN_MAJOR = 1 /* at i*nblocks + b */
} SUNGpuSparseVectorLayout;

int SUNMatrix_GpuSparse_SetVectorLayout(SUNMatrix A, SUNGpuSparseVectorLayout layout);

/* ---- What a Jacobian callback needs. A foreign matrix gives -1, NULL or an enum's 0. ---- */

sunindextype SUNMatrix_GpuSparse_NumBlocks(SUNMatrix A);
sunindextype SUNMatrix_GpuSparse_BlockSize(SUNMatrix A); /* its rows */
sunindextype SUNMatrix_GpuSparse_BlockColumns(SUNMatrix A);
sunindextype SUNMatrix_GpuSparse_BlockNNZ(SUNMatrix A);
SUNGpuSparseFormat SUNMatrix_GpuSparse_Format(SUNMatrix A);
SUNMemoryType SUNMatrix_GpuSparse_MemoryType(SUNMatrix A);
void* SUNMatrix_GpuSparse_Stream(SUNMatrix A);
SUNGpuSparseVectorLayout SUNMatrix_GpuSparse_VectorLayout(SUNMatrix A);

/* The pattern, in the matrix's memory. IndexPointers is the constructor's rowptr or colptr (dense
   blocks count as CSC, and DIA has none). The others hold the row and the column of each of a
   block's nnz entries, and -1 for padding. */
const int* SUNMatrix_GpuSparse_IndexPointers(SUNMatrix A);
const int* SUNMatrix_GpuSparse_EntryRows(SUNMatrix A);
const int* SUNMatrix_GpuSparse_EntryColumns(SUNMatrix A);

/* Of a DIA matrix; any other gives -1 or NULL. The offsets are in the matrix's memory. */
sunindextype SUNMatrix_GpuSparse_NumDiagonals(SUNMatrix A);
sunindextype SUNMatrix_GpuSparse_DiagonalPitch(SUNMatrix A);
const int* SUNMatrix_GpuSparse_DiagonalOffsets(SUNMatrix A);

/* The bytes that A holds in its memory, for values and pattern. */
int SUNMatrix_GpuSparse_GetMemoryBytes(SUNMatrix A, size_t* bytes);

/* ---- Accuracy per block ---- */

/* An integrator that has one of our solvers measures errors in the worst-block norm: each weighted
   RMS norm is that of the worst block, so that idle blocks cannot dilute the error of an active
   one. The solver lends that norm to its constructor's y, to clones of y, and to the integrator's
   vectors, for as long as its matrix lives. */

/* Asks for SUNDIALS' average over all blocks instead, for the solvers of A and its clones. */
int SUNGpuSparse_UseAverageNorm(SUNMatrix A);

/* Gives y the worst-block norm for good, as for an integrator with another solver, with the blocks
   and the layout that A has now. Vectors made from y by N_VClone inherit it, so call it before the
   integrator is initialised, and after any N_VEnable... call. */
int SUNGpuSparse_UseWorstBlockNorm(N_Vector y, SUNMatrix A);

/* The block that was worst in the last norm that A's integrator took. After a step or IDACalcIC has
   failed, it is the block to look at. It is -1 before any norm, or if another rank has it. */
int SUNGpuSparse_GetLimitingBlock(SUNMatrix A, sunindextype* block);

/* The block of x with the largest RMS norm under weights; x has the worst-block norm. With the
   integrator's local errors and error weights, it is the block that limits the step. */
int SUNGpuSparse_GetWorstBlock(N_Vector x, N_Vector weights, sunindextype* block);

/* ---- The library ---- */

/* Whether the library was built with CUDA, and has code for the current GPU. If not, the last error
   says why. */
sunbooleantype SUNGpuSparse_DeviceAvailable(void);

/* This thread's last failure in words, valid until its next; empty if it has had none. */
const char* SUNGpuSparse_LastError(void);

#ifdef __cplusplus
}
#endif

#endif
