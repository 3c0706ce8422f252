/* The interface of SUNDIALS' MAGMA matrix, as SunGpuSparse::magma_compat provides it, without
   MAGMA. A program may include either this header or SUNDIALS' own. docs/guide/migration.md lists what
   differs.

   On failure a function returns NULL, -1 or a negative SUNDIALS code, and SUNGpuSparse_LastError
   names the cause. */
#ifndef SUNGPU_COMPAT_SUNMATRIX_MAGMADENSE_H
#define SUNGPU_COMPAT_SUNMATRIX_MAGMADENSE_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_memory.h>

/* Programs choose between CUDA and HIP by this, which a SUNDIALS without MAGMA leaves out. */
#ifndef SUNDIALS_MAGMA_BACKENDS_CUDA
#define SUNDIALS_MAGMA_BACKENDS_CUDA
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Constructors ---- */

/* Column-major blocks of M x N, which must be square if there are several. The values come from
   the helper, as SUNMEMTYPE_DEVICE or SUNMEMTYPE_UVM, and start at zero. queue is a cudaStream_t.
 */
SUNMatrix SUNMatrix_MagmaDenseBlock(sunindextype nblocks, sunindextype M, sunindextype N,
                                    SUNMemoryType memtype, SUNMemoryHelper memhelper, void* queue,
                                    SUNContext sunctx);

/* One such block. */
SUNMatrix SUNMatrix_MagmaDense(sunindextype M, sunindextype N, SUNMemoryType memtype,
                               SUNMemoryHelper memhelper, void* queue, SUNContext sunctx);

/* ---- Sizes: of all blocks together, then of one. LData counts values. ---- */

sunindextype SUNMatrix_MagmaDense_Rows(SUNMatrix A);
sunindextype SUNMatrix_MagmaDense_Columns(SUNMatrix A);
sunindextype SUNMatrix_MagmaDense_LData(SUNMatrix A);
sunindextype SUNMatrix_MagmaDense_NumBlocks(SUNMatrix A);
sunindextype SUNMatrix_MagmaDense_BlockRows(SUNMatrix A);
sunindextype SUNMatrix_MagmaDense_BlockColumns(SUNMatrix A);
sunindextype SUNMatrix_MagmaDense_BlockLData(SUNMatrix A);

/* ---- The values, in the matrix's memory ---- */

sunrealtype* SUNMatrix_MagmaDense_Data(SUNMatrix A);
sunrealtype* SUNMatrix_MagmaDense_Block(SUNMatrix A, sunindextype k);
sunrealtype* SUNMatrix_MagmaDense_Column(SUNMatrix A,
                                         sunindextype j); /* j counts over all blocks */
sunrealtype* SUNMatrix_MagmaDense_BlockColumn(SUNMatrix A, sunindextype k, sunindextype j);

/* The address of each block, in the matrix's memory too. The first call makes the array. */
sunrealtype** SUNMatrix_MagmaDense_BlockData(SUNMatrix A);

/* Each waits for its copy. Print writes to standard output. */
int SUNMatrix_MagmaDense_CopyToDevice(SUNMatrix A, sunrealtype* h_data);
int SUNMatrix_MagmaDense_CopyFromDevice(SUNMatrix A, sunrealtype* h_data);
void SUNMatrix_MagmaDense_Print(SUNMatrix A);

/* ---- What SUNDIALS' generic calls do ---- */

SUNMatrix_ID SUNMatGetID_MagmaDense(SUNMatrix A);
SUNMatrix SUNMatClone_MagmaDense(SUNMatrix A);
void SUNMatDestroy_MagmaDense(SUNMatrix A);
int SUNMatZero_MagmaDense(SUNMatrix A);
int SUNMatCopy_MagmaDense(SUNMatrix A, SUNMatrix B);
int SUNMatScaleAdd_MagmaDense(sunrealtype c, SUNMatrix A, SUNMatrix B);
int SUNMatScaleAddI_MagmaDense(sunrealtype c, SUNMatrix A);
int SUNMatMatvecSetup_MagmaDense(SUNMatrix A);
int SUNMatMatvec_MagmaDense(SUNMatrix A, N_Vector x, N_Vector y);
int SUNMatSpace_MagmaDense(SUNMatrix A, long* lenrw, long* leniw);

#ifdef __cplusplus
}
#endif

#endif
