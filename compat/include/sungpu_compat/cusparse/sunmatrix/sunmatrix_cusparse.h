/* The interface of SUNDIALS' cuSPARSE matrix, as SunGpuSparse::cusparse_compat provides it. A
   program may include either this header or SUNDIALS' own. docs/guide/migration.md lists what differs.

   On failure a function returns NULL, -1 or a negative SUNDIALS code, and SUNGpuSparse_LastError
   names the cause. */
#ifndef SUNGPU_COMPAT_SUNMATRIX_CUSPARSE_H
#define SUNGPU_COMPAT_SUNMATRIX_CUSPARSE_H

#include <cuda_runtime.h>
#include <cusparse.h>
#include <stdio.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_memory.h>

/* Only a SUNDIALS that was built with CUDA has execution policies. */
#if !defined(__cplusplus)
typedef struct SUNCudaExecPolicy SUNCudaExecPolicy;
#elif __has_include(<sundials/sundials_cuda_policies.hpp>)
#include <sundials/sundials_cuda_policies.hpp>
#else
class SUNCudaExecPolicy;
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define SUNMAT_CUSPARSE_CSR 0
#define SUNMAT_CUSPARSE_BCSR 1

/* ---- Constructors. The matrix works on the stream that the handle has now. ---- */

SUNMatrix SUNMatrix_cuSparse_NewCSR(int M, int N, int NNZ, cusparseHandle_t cusp,
                                    SUNContext sunctx);

/* Square blocks with one pattern, whose columns count within the block. */
SUNMatrix SUNMatrix_cuSparse_NewBlockCSR(int nblocks, int blockrows, int blockcols, int blocknnz,
                                         cusparseHandle_t cusp, SUNContext sunctx);

/* Borrows the descriptor, which must be zero-based, and the three device arrays. */
SUNMatrix SUNMatrix_cuSparse_MakeCSR(cusparseMatDescr_t mat_descr, int M, int N, int NNZ,
                                     int* rowptrs, int* colind, sunrealtype* data,
                                     cusparseHandle_t cusp, SUNContext sunctx);

/* ---- Sizes: of all blocks together, then of one ---- */

int SUNMatrix_cuSparse_SparseType(SUNMatrix A);
int SUNMatrix_cuSparse_Rows(SUNMatrix A);
int SUNMatrix_cuSparse_Columns(SUNMatrix A);
int SUNMatrix_cuSparse_NNZ(SUNMatrix A);
int SUNMatrix_cuSparse_NumBlocks(SUNMatrix A);
int SUNMatrix_cuSparse_BlockRows(SUNMatrix A);
int SUNMatrix_cuSparse_BlockColumns(SUNMatrix A);
int SUNMatrix_cuSparse_BlockNNZ(SUNMatrix A);

/* ---- The device arrays, which are writable and never move ---- */

sunrealtype* SUNMatrix_cuSparse_Data(SUNMatrix A);
sunrealtype* SUNMatrix_cuSparse_BlockData(SUNMatrix A, int blockidx);
int* SUNMatrix_cuSparse_IndexPointers(SUNMatrix A);
int* SUNMatrix_cuSparse_IndexValues(SUNMatrix A);
cusparseMatDescr_t SUNMatrix_cuSparse_MatDescr(SUNMatrix A);

/* Queued on the matrix's stream. An array that is NULL is skipped. */
int SUNMatrix_cuSparse_CopyToDevice(SUNMatrix A, sunrealtype* h_data, int* h_idxptrs,
                                    int* h_idxvals);
int SUNMatrix_cuSparse_CopyFromDevice(SUNMatrix A, sunrealtype* h_data, int* h_idxptrs,
                                      int* h_idxvals);

/* ---- Settings, which later clones inherit ---- */

/* A fixed pattern survives SUNMatZero, and is not read again before each use. */
int SUNMatrix_cuSparse_SetFixedPattern(SUNMatrix A, sunbooleantype yesno);

/* Takes the policy's stream. NULL keeps the present one. */
int SUNMatrix_cuSparse_SetKernelExecPolicy(SUNMatrix A, SUNCudaExecPolicy* exec_policy);

/* ---- What SUNDIALS' generic calls do ---- */

SUNMatrix_ID SUNMatGetID_cuSparse(SUNMatrix A);
SUNMatrix SUNMatClone_cuSparse(SUNMatrix A);
void SUNMatDestroy_cuSparse(SUNMatrix A);
int SUNMatZero_cuSparse(SUNMatrix A);
int SUNMatCopy_cuSparse(SUNMatrix A, SUNMatrix B);
int SUNMatScaleAdd_cuSparse(sunrealtype c, SUNMatrix A, SUNMatrix B);
int SUNMatScaleAddI_cuSparse(sunrealtype c, SUNMatrix A);
int SUNMatMatvecSetup_cuSparse(SUNMatrix A);
int SUNMatMatvec_cuSparse(SUNMatrix A, N_Vector x, N_Vector y);

#ifdef __cplusplus
}
#endif

#endif
