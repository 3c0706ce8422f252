// The C interface of the matrix, and its table of SUNDIALS operations.
#include <sundials/sundials_version.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#include <array>
#include <memory>
#include <type_traits>
#include <utility>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "matrix/conversion.hpp"
#include "matrix/matrix.hpp"
#include "matrix/matrix_handle.hpp"
#include "matrix/matrix_market.hpp"
#include "matrix/pattern_cache.hpp"
#include "matrix/sundials_sparse.hpp"
#include "matrix/vector_layout.hpp"
#include "matrix/vector_norms.hpp"

static_assert(std::is_same_v<sunrealtype, double>, "SUNDIALS must be built in double precision");

namespace sungpu {
namespace {

template <class Body>
int attempt(const char* function, const Body& body) noexcept {
  return guarded(function, kMatrixCodes, body);
}

// Like attempt(), but if `vector` is an MPIPlusX vector, all of its ranks get the same return code.
// All of those ranks must make the call.
template <class Body>
int attempt_together(const char* function, N_Vector vector, const Body& body) noexcept {
  return agree(function, vector, attempt(function, body));
}

Structure& structure_of(SUNMatrix A) { return *matrix_of(A).structure(); }

const Structure& dia_structure_of(SUNMatrix A) {
  const Structure& structure = structure_of(A);
  require(structure.pattern().format == Format::dia, "the matrix is not stored as DIA");
  return structure;
}

SUNMatrix_ID get_id(SUNMatrix /*A*/) { return SUNMATRIX_CUSTOM; }

int zero(SUNMatrix A) {
  return attempt("SUNMatZero", [&] { matrix_of(A).zero(); });
}

int copy(SUNMatrix A, SUNMatrix B) {
  return attempt("SUNMatCopy",
                 [&] { matrix_of(B, "the destination").assign(matrix_of(A, "the source")); });
}

int scale_add(sunrealtype c, SUNMatrix A, SUNMatrix B) {
  return attempt("SUNMatScaleAdd", [&] { matrix_of(A, "A").scale_add(c, matrix_of(B, "B")); });
}

int scale_add_identity(sunrealtype c, SUNMatrix A) {
  return attempt("SUNMatScaleAddI", [&] { matrix_of(A).scale_add_identity(c); });
}

int multiply(SUNMatrix A, N_Vector x, N_Vector y) {
  return attempt_together("SUNMatMatvec", y, [&] { matrix_of(A).multiply(x, y); });
}

int space(SUNMatrix A, long* reals, long* integers) {
  return attempt("SUNMatSpace", [&] {
    const Structure& structure = structure_of(A);
    *non_null(reals, "lenrw") = long{structure.shape().blocks} * structure.pattern().slots();
    *non_null(integers, "leniw") = static_cast<long>(structure.bytes() / sizeof(int));
  });
}

SUNMatrix clone(SUNMatrix A);

void destroy(SUNMatrix A) {
  if (A == nullptr || A->content == nullptr) return;
  delete static_cast<Matrix*>(A->content);
  SUNMatFreeEmpty(A);
}

void set_operations(SUNMatrix A) {
  A->ops->getid = get_id;
  A->ops->clone = clone;
  A->ops->destroy = destroy;
  A->ops->zero = zero;
  A->ops->copy = copy;
  A->ops->scaleadd = scale_add;
  A->ops->scaleaddi = scale_add_identity;
  A->ops->matvec = multiply;
  A->ops->space = space;
}

SUNMatrix new_handle(Matrix content, SUNContext context) {
  return handle_around<set_operations>(std::make_unique<Matrix>(std::move(content)), context);
}

SUNMatrix clone(SUNMatrix A) {
  return guarded_value("SUNMatClone", failed_clone<set_operations>(),
                       [&] { return new_handle(matrix_of(A).clone(), A->sunctx); });
}

template <class MakeMatrix>
SUNMatrix construct(const char* function, const MakeMatrix& make_matrix,
                    SUNContext context) noexcept {
  return guarded_value(function, SUNMatrix{}, [&] {
    require_matching_sundials();
    non_null(context, "sunctx");
    return new_handle(make_matrix(), context);
  });
}

// A large pattern takes seconds and gigabytes to build, so all other arguments are checked first.
template <class MakePattern>
SUNMatrix construct(const char* function, sunindextype nblocks, sunindextype rows,
                    sunindextype columns, const MakePattern& make_pattern, SUNMemoryType memory,
                    SUNMemoryHelper helper, void* stream, SUNContext context) noexcept {
  const auto zeros = [&] {
    checked_shape(nblocks, rows, columns);
    std::shared_ptr<Executor> executor = make_executor(memory, helper, stream);
    return Matrix(std::make_shared<Structure>(make_pattern(), nblocks, std::move(executor)));
  };
  return construct(function, zeros, context);
}

Format compressed_format(const SUNGpuSparseFormat& format) {
  const int value = unchecked_value(format);
  require(value == SUNGPUSPARSE_CSR || value == SUNGPUSPARSE_CSC,
          "the format must be SUNGPUSPARSE_CSR or SUNGPUSPARSE_CSC, not ", value);
  return value == SUNGPUSPARSE_CSR ? Format::csr : Format::csc;
}

}  // namespace

void require_matching_sundials() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  std::array<char, 64> label{};
  SUNDIALSGetVersionNumber(&major, &minor, &patch, label.data(), static_cast<int>(label.size()));
  require(major == SUNDIALS_VERSION_MAJOR && minor == SUNDIALS_VERSION_MINOR,
          "this library was built for SUNDIALS " SUNDIALS_VERSION ", but runs with ", major, ".",
          minor, "; build it again");
}

// SUNMatGetID returns SUNMATRIX_CUSTOM for every matrix that is not SUNDIALS' own, so we recognise
// ours by its destroy operation.
bool is_our_matrix(SUNMatrix handle) {
  return handle != nullptr && handle->ops != nullptr && handle->ops->destroy == destroy;
}

Matrix& matrix_of(SUNMatrix handle, const char* name) {
  require(is_our_matrix(non_null(handle, name)), name, " is not a SUNMatrix_GpuSparse");
  return matrix_content<Matrix>(handle, name);
}

}  // namespace sungpu

using namespace sungpu;

SUNMatrix SUNMatrix_GpuSparse(sunindextype nblocks, sunindextype n, const sunindextype* rowptr,
                              const sunindextype* colind, SUNMemoryType memory, SUNContext sunctx) {
  const auto pattern = [&] { return cached::from_compressed({Format::csr, n, n, rowptr, colind}); };
  return construct(__func__, nblocks, n, n, pattern, memory, nullptr, nullptr, sunctx);
}

SUNMatrix SUNMatrix_GpuSparseWithMemHelp(sunindextype nblocks, sunindextype n,
                                         const sunindextype* rowptr, const sunindextype* colind,
                                         SUNMemoryType memory, SUNMemoryHelper helper,
                                         void* cuda_stream, SUNContext sunctx) {
  const auto pattern = [&] { return cached::from_compressed({Format::csr, n, n, rowptr, colind}); };
  return construct(__func__, nblocks, n, n, pattern, memory, helper, cuda_stream, sunctx);
}

SUNMatrix SUNMatrix_GpuSparseCSC(sunindextype nblocks, sunindextype n, const sunindextype* colptr,
                                 const sunindextype* rowind, SUNMemoryType memory,
                                 SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx) {
  const auto pattern = [&] { return cached::from_compressed({Format::csc, n, n, colptr, rowind}); };
  return construct(__func__, nblocks, n, n, pattern, memory, helper, cuda_stream, sunctx);
}

SUNMatrix SUNMatrix_GpuSparseDense(sunindextype nblocks, sunindextype n, SUNMemoryType memory,
                                   SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx) {
  const auto pattern = [&] { return cached::dense(n, n); };
  return construct(__func__, nblocks, n, n, pattern, memory, helper, cuda_stream, sunctx);
}

SUNMatrix SUNMatrix_GpuSparseCompressed(sunindextype nblocks, sunindextype rows,
                                        sunindextype columns, SUNGpuSparseFormat format,
                                        int index_base, const sunindextype* pointers,
                                        const sunindextype* indices, SUNMemoryType memory,
                                        SUNMemoryHelper helper, void* cuda_stream,
                                        SUNContext sunctx) {
  const auto pattern = [&] {
    return cached::from_compressed(
        {compressed_format(format), rows, columns, pointers, indices, index_base});
  };
  return construct(__func__, nblocks, rows, columns, pattern, memory, helper, cuda_stream, sunctx);
}

SUNMatrix SUNMatrix_GpuSparseDIA(sunindextype nblocks, sunindextype n, sunindextype ndiagonals,
                                 const sunindextype* offsets, SUNMemoryType memory,
                                 SUNMemoryHelper helper, void* cuda_stream, SUNContext sunctx) {
  const auto pattern = [&] { return cached::from_diagonals(n, ndiagonals, offsets); };
  return construct(__func__, nblocks, n, n, pattern, memory, helper, cuda_stream, sunctx);
}

SUNMatrix SUNMatrix_GpuSparseFromSparse(SUNMatrix S, SUNMemoryType memory, SUNMemoryHelper helper,
                                        void* cuda_stream, SUNContext sunctx) {
  const auto matrix = [&] { return from_sparse(S, make_executor(memory, helper, cuda_stream)); };
  return construct(__func__, matrix, sunctx);
}

int SUNMatrix_GpuSparse_CopyFromSparse(SUNMatrix A, SUNMatrix S) {
  return attempt(__func__, [&] { copy_from_sparse(matrix_of(A, "A"), S); });
}

int SUNMatrix_GpuSparse_CopyToSparse(SUNMatrix A, SUNMatrix S) {
  return attempt(__func__, [&] { copy_to_sparse(matrix_of(A, "A"), S); });
}

SUNMatrix SUNMatrix_GpuSparse_ToCSR(SUNMatrix A) {
  return guarded_value(__func__, SUNMatrix{}, [&] {
    Matrix converted = to_csr(matrix_of(A));
    return new_handle(std::move(converted), A->sunctx);
  });
}

SUNMatrix SUNMatrix_GpuSparse_ToDIA(SUNMatrix A, sunrealtype max_fill) {
  return guarded_value(__func__, SUNMatrix{}, [&] {
    Matrix converted = to_dia(matrix_of(A), max_fill == 0 ? kDefaultMaxFill : max_fill);
    return new_handle(std::move(converted), A->sunctx);
  });
}

int SUNMatrix_GpuSparse_Multiply(SUNMatrix A, sunrealtype alpha, N_Vector x, sunrealtype beta,
                                 N_Vector y) {
  return attempt(__func__, [&] { matrix_of(A).multiply(alpha, x, beta, y); });
}

int SUNMatrix_GpuSparse_MultiplyMany(SUNMatrix A, int count, sunrealtype alpha, const N_Vector* x,
                                     sunrealtype beta, const N_Vector* y) {
  return attempt(__func__, [&] { matrix_of(A).multiply_many(count, alpha, x, beta, y); });
}

sunrealtype* SUNMatrix_GpuSparse_Data(SUNMatrix A) {
  return guarded_value<sunrealtype*>(__func__, nullptr, [&] { return matrix_of(A).expose_data(); });
}

int SUNMatrix_GpuSparse_SetValues(SUNMatrix A, const sunrealtype* host_values) {
  return attempt(__func__, [&] {
    if (structure_of(A).pattern().slots() > 0) non_null(host_values, "host_values");
    matrix_of(A).set_values(host_values);
  });
}

int SUNMatrix_GpuSparse_GetValues(SUNMatrix A, sunrealtype* host_values) {
  return attempt(__func__, [&] {
    if (structure_of(A).pattern().slots() > 0) non_null(host_values, "host_values");
    matrix_of(A).get_values(host_values);
  });
}

int SUNMatrix_GpuSparse_GetImplicitDiagonal(SUNMatrix A, sunrealtype* value) {
  return attempt(__func__,
                 [&] { *non_null(value, "value") = matrix_of(A).view().implicit_diagonal; });
}

int SUNMatrix_GpuSparse_WriteBlock(SUNMatrix A, sunindextype block, const char* path) {
  return attempt(__func__,
                 [&] { write_matrix_market(matrix_of(A), block, non_null(path, "path")); });
}

int SUNMatrix_GpuSparse_SetStream(SUNMatrix A, void* cuda_stream) {
  return attempt(__func__, [&] { structure_of(A).executor()->set_stream(cuda_stream); });
}

int SUNMatrix_GpuSparse_SetVectorLayout(SUNMatrix A, SUNGpuSparseVectorLayout layout) {
  return attempt(__func__, [&] {
    const bool unknown_major = is_unknown_major(layout);
    structure_of(A).set_unknown_major(unknown_major);
  });
}

sunindextype SUNMatrix_GpuSparse_NumBlocks(SUNMatrix A) {
  return guarded_value(__func__, -1, [&] { return structure_of(A).shape().blocks; });
}

sunindextype SUNMatrix_GpuSparse_BlockSize(SUNMatrix A) {
  return guarded_value(__func__, -1, [&] { return structure_of(A).shape().n; });
}

sunindextype SUNMatrix_GpuSparse_BlockColumns(SUNMatrix A) {
  return guarded_value(__func__, -1, [&] { return structure_of(A).pattern().columns; });
}

sunindextype SUNMatrix_GpuSparse_BlockNNZ(SUNMatrix A) {
  return guarded_value(__func__, -1, [&] { return structure_of(A).pattern().slots(); });
}

SUNGpuSparseFormat SUNMatrix_GpuSparse_Format(SUNMatrix A) {
  return guarded_value(__func__, SUNGPUSPARSE_CSR, [&] {
    switch (structure_of(A).pattern().format) {
      case Format::csc: return SUNGPUSPARSE_CSC;
      case Format::dia: return SUNGPUSPARSE_DIA;
      default: return SUNGPUSPARSE_CSR;
    }
  });
}

SUNMemoryType SUNMatrix_GpuSparse_MemoryType(SUNMatrix A) {
  return guarded_value(__func__, SUNMEMTYPE_HOST, [&] {
    return structure_of(A).executor()->on_device() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST;
  });
}

void* SUNMatrix_GpuSparse_Stream(SUNMatrix A) {
  return guarded_value<void*>(__func__, nullptr,
                              [&] { return structure_of(A).executor()->stream(); });
}

SUNGpuSparseVectorLayout SUNMatrix_GpuSparse_VectorLayout(SUNMatrix A) {
  return guarded_value(__func__, SUNGPUSPARSE_BLOCK_MAJOR, [&] {
    return structure_of(A).shape().unknown_major ? SUNGPUSPARSE_UNKNOWN_MAJOR
                                                 : SUNGPUSPARSE_BLOCK_MAJOR;
  });
}

const int* SUNMatrix_GpuSparse_IndexPointers(SUNMatrix A) {
  return guarded_value<const int*>(__func__, nullptr, [&] {
    require(structure_of(A).pattern().format != Format::dia, "a DIA matrix has no index pointers");
    return structure_of(A).pattern_view().pointers;
  });
}

const int* SUNMatrix_GpuSparse_EntryRows(SUNMatrix A) {
  return guarded_value<const int*>(__func__, nullptr,
                                   [&] { return structure_of(A).pattern_view().slot_row; });
}

const int* SUNMatrix_GpuSparse_EntryColumns(SUNMatrix A) {
  return guarded_value<const int*>(__func__, nullptr,
                                   [&] { return structure_of(A).pattern_view().slot_column; });
}

sunindextype SUNMatrix_GpuSparse_NumDiagonals(SUNMatrix A) {
  return guarded_value(__func__, -1, [&] { return dia_structure_of(A).pattern().diagonals(); });
}

sunindextype SUNMatrix_GpuSparse_DiagonalPitch(SUNMatrix A) {
  return guarded_value(__func__, -1, [&] { return dia_structure_of(A).pattern().pitch; });
}

const int* SUNMatrix_GpuSparse_DiagonalOffsets(SUNMatrix A) {
  return guarded_value<const int*>(__func__, nullptr,
                                   [&] { return dia_structure_of(A).pattern_view().offsets; });
}

int SUNMatrix_GpuSparse_GetMemoryBytes(SUNMatrix A, size_t* bytes) {
  return attempt(__func__, [&] { *non_null(bytes, "bytes") = matrix_of(A).bytes(); });
}

int SUNGpuSparse_UseWorstBlockNorm(N_Vector y, SUNMatrix A) {
  return attempt_together(__func__, y, [&] {
    const Structure& structure = structure_of(A);
    locate(y, "y", structure.shape().length(), *structure.executor());
    give_norm(y, {structure.norm(),
                  std::make_shared<BlockNorm>(structure.shape(), structure.executor())});
  });
}

int SUNGpuSparse_UseAverageNorm(SUNMatrix A) {
  return attempt(__func__, [&] { structure_of(A).norm()->enabled = false; });
}

int SUNGpuSparse_GetLimitingBlock(SUNMatrix A, sunindextype* block) {
  return attempt(__func__,
                 [&] { *non_null(block, "block") = structure_of(A).norm()->limiting_block; });
}

int SUNGpuSparse_GetWorstBlock(N_Vector x, N_Vector weights, sunindextype* block) {
  WorstBlock worst{};
  const int code = attempt_together(__func__, x, [&] {
    non_null(block, "block");
    worst = worst_block(x, weights);
  });
  if (code == 0) *block = is_worst_among_ranks(x, worst.norm) ? worst.block : -1;
  return code;
}

sunbooleantype SUNGpuSparse_DeviceAvailable(void) {
  return attempt(__func__, require_usable_device) == 0 ? SUNTRUE : SUNFALSE;
}

int SUNGpuSparse_ChooseDevice(int turn) {
  return attempt(__func__, [turn] {
    require(turn >= 0, "the turn is ", turn);
    if constexpr (kHaveCuda) cuda::choose_device(turn);
    require_usable_device();
  });
}

const char* SUNGpuSparse_LastError(void) { return last_error(); }
