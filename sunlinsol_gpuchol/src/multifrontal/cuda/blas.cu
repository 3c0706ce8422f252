#include <cublas_v2.h>

#include <utility>

#include "core/cuda/library_handle.cuh"
#include "multifrontal/cuda/blas.cuh"

namespace sungpu::cuda {
namespace {

// cuBLAS gives reproducible results only if each stream has scratch memory of its own.
constexpr std::size_t kScratchBytes = 4 << 20;
constexpr std::size_t kScratchAlignment = 256;

void check_blas(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fail(status == CUBLAS_STATUS_ALLOC_FAILED ? Fault::no_memory : Fault::external,
       "cuBLAS could not ", action, ": ", cublasGetStatusString(status));
}

cublasHandle_t make_handle() {
  cublasHandle_t handle = nullptr;
  check_blas(cublasCreate(&handle), "start");
  return handle;
}

}  // namespace

Blas::Blas(std::shared_ptr<Executor> executor)
    : executor_(std::move(executor)), scratch_(executor_, kScratchBytes + kScratchAlignment) {}

void Blas::subtract(const symbolic::Product& product, const Squares& squares) const {
  const auto at = [&](symbolic::Range rows, symbolic::Range columns) {
    return squares.first + std::int64_t{columns.begin} * squares.pitch + rows.begin;
  };
  void* scratch = scratch_.data();
  std::size_t space = scratch_.bytes();
  std::align(kScratchAlignment, kScratchBytes, scratch, space);

  const BorrowedHandle<cublasHandle_t, make_handle> handle(executor_->device());
  check_blas(cublasSetStream(handle, stream_of(*executor_)), "take the stream");
  check_blas(cublasSetWorkspace(handle, scratch, kScratchBytes), "take its scratch memory");
  const double minus_one = -1;
  const double one = 1;
  check_blas(
      cublasDgemmStridedBatched(
          handle, CUBLAS_OP_N, CUBLAS_OP_N, product.rows.size(), product.columns.size(),
          product.pivots.size(), &minus_one, at(product.rows, product.pivots), squares.pitch,
          squares.stride, at(product.pivots, product.columns), squares.pitch, squares.stride, &one,
          at(product.rows, product.columns), squares.pitch, squares.stride, squares.count),
      "multiply");
}

}  // namespace sungpu::cuda
