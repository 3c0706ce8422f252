#include "iterative/triangular/cuda/cusparse_leaf.cuh"

#include <tuple>

#include "core/cuda/library_handle.cuh"

namespace sungpu::cuda {
namespace {

constexpr double kOne = 1;
constexpr std::size_t kWorkspaceAlignment = 256;

void check_sparse(cusparseStatus_t status, const char* action) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  fail(status == CUSPARSE_STATUS_ALLOC_FAILED ? Fault::no_memory : Fault::external,
       "cuSPARSE could not ", action, ": ", cusparseGetErrorString(status));
}

cusparseHandle_t make_handle() {
  cusparseHandle_t handle = nullptr;
  check_sparse(cusparseCreate(&handle), "start");
  return handle;
}

struct Handle : BorrowedHandle<cusparseHandle_t, make_handle> {
  explicit Handle(const Executor& executor) : BorrowedHandle(executor.device()) {
    check_sparse(cusparseSetStream(*this, stream_of(executor)), "take the stream");
  }
};

// Returns the row pointers and the number of entries of the CSR matrix that cuSPARSE is given. That
// matrix is the triangle whose rows and columns are `nodes`. Each row holds its off-diagonal
// entries, and then its diagonal entry.
std::pair<Buffer<int>, int> lay_out(const Primitives& run, const Substitution& s, Span nodes) {
  return triangular::offsets(run, nodes.size(), [=] __host__ __device__(int i) {
    return s.t.start[nodes.first + i + 1] - s.leaf_start[nodes.first + i] + 1;
  });
}

void copy_triangle(const Primitives& run, const Substitution& s, Span nodes, const int* start,
                   const Buffer<int>& columns, double* value) {
  int* column = columns.data();
  run.for_each_term(start, nodes.size(), static_cast<int>(columns.size()),
                    [=] __device__(int i, int k) {
                      const int term = s.leaf_start[nodes.first + i] + k - start[i];
                      const bool diagonal = k == start[i + 1] - 1;
                      column[k] = diagonal ? i : s.t.column[term] - nodes.first;
                      value[k] = diagonal ? 1 / s.scale(nodes.first + i) : s.t.value[term];
                    });
}

void deliver(const Primitives& run, const Substitution& s, Span nodes) {
  run.for_each(nodes.size(), [=] __device__(int i) {
    s.unknowns.deliver(s.t.row[nodes.first + i], s.solution[nodes.first + i]);
  });
}

}  // namespace

CusparseLeaf::CusparseLeaf(const Primitives& run, const Substitution& s, Span nodes)
    : run_(run), nodes_(nodes) {
  int entries = 0;
  std::tie(start_, entries) = lay_out(run, s, nodes);
  column_ = Buffer<int>(run.executor, entries);
  value_ = Buffer<double>(run.executor, entries);

  cusparseSpMatDescr_t matrix = nullptr;
  check_sparse(cusparseCreateCsr(&matrix, nodes.size(), nodes.size(), entries, start_.data(),
                                 column_.data(), value_.data(), CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
               "describe a triangle");
  matrix_.reset(matrix);
  cusparseFillMode_t lower = CUSPARSE_FILL_MODE_LOWER;
  check_sparse(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &lower, sizeof lower),
               "describe a triangle");

  cusparseDnVecDescr_t vector = nullptr;
  check_sparse(cusparseCreateDnVec(&vector, nodes.size(), s.solution + nodes.first, CUDA_R_64F),
               "describe a vector");
  vector_.reset(vector);
}

// cuSPARSE's analysis keeps its own copy of the values, and some releases of CUDA 12 cannot update
// that copy. The analysis is therefore repeated for new values.
void CusparseLeaf::refresh(const Substitution& s) {
  copy_triangle(run_, s, nodes_, start_.data(), column_, value_.data());
  cusparseSpSVDescr_t analysis = nullptr;
  check_sparse(cusparseSpSV_createDescr(&analysis), "start an analysis");
  analysis_.reset(analysis);

  const Handle handle(*run_.executor);
  std::size_t bytes = 0;
  check_sparse(cusparseSpSV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne,
                                       matrix_.get(), vector_.get(), vector_.get(), CUDA_R_64F,
                                       CUSPARSE_SPSV_ALG_DEFAULT, analysis, &bytes),
               "size an analysis");
  std::size_t padded_bytes = bytes + kWorkspaceAlignment;
  if (workspace_.bytes() < padded_bytes)
    workspace_ = Buffer<std::byte>(run_.executor, padded_bytes);
  void* workspace = workspace_.data();
  std::align(kWorkspaceAlignment, bytes, workspace, padded_bytes);
  check_sparse(cusparseSpSV_analysis(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne, matrix_.get(),
                                     vector_.get(), vector_.get(), CUDA_R_64F,
                                     CUSPARSE_SPSV_ALG_DEFAULT, analysis, workspace),
               "analyse a triangle");
}

void CusparseLeaf::solve(const Substitution& s) const {
  check_sparse(cusparseSpSV_solve(Handle(*run_.executor), CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne,
                                  matrix_.get(), vector_.get(), vector_.get(), CUDA_R_64F,
                                  CUSPARSE_SPSV_ALG_DEFAULT, analysis_.get()),
               "solve");
  deliver(run_, s, nodes_);
}

std::size_t CusparseLeaf::bytes() const {
  return start_.bytes() + column_.bytes() + value_.bytes() + workspace_.bytes();
}

}  // namespace sungpu::cuda
