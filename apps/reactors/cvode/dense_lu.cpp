#include "reactors/cvode/dense_lu.hpp"

#include <cublas_v2.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/buffer.hpp"
#include "core/cuda/calls.hpp"
#include "support/integrator_errors.hpp"
#include "support/stream.hpp"

namespace sungpu::kinetics {
namespace {

// cuBLAS needs a list, on the device, with the address of every block of an array. CVODE passes the
// same array in every call, so the list is uploaded again only if the array's address changes.
class BlockAddresses {
 public:
  BlockAddresses(int blocks, std::size_t pitch, cudaStream_t stream)
      : pitch_(pitch),
        stream_(stream),
        on_host_(blocks),
        on_device_(device_buffer<double*>(blocks, stream)) {}

  // Returns the device's list of addresses for this array, or null if CUDA fails.
  double* const* of(double* array) {
    if (on_host_[0] == array) return on_device_.data();
    for (std::size_t block = 0; block < on_host_.size(); ++block) {
      on_host_[block] = array + block * pitch_;
    }
    const cudaError_t status =
        cudaMemcpyAsync(on_device_.data(), on_host_.data(), on_host_.size() * sizeof(double*),
                        cudaMemcpyHostToDevice, stream_);
    return status == cudaSuccess ? on_device_.data() : nullptr;
  }

 private:
  std::size_t pitch_;
  cudaStream_t stream_;
  std::vector<double*> on_host_;
  Buffer<double*> on_device_;
};

class DenseLu {
 public:
  DenseLu(int blocks, int n, cudaStream_t stream)
      : blocks_(blocks),
        n_(n),
        stream_(stream),
        matrices_(blocks, std::size_t{1} * n * n, stream),
        vectors_(blocks, n, stream),
        pivots_(device_buffer<int>(std::size_t{1} * blocks * n, stream)),
        status_(device_buffer<int>(blocks, stream)),
        status_on_host_(blocks) {
    cublasHandle_t handle = nullptr;
    support::check(cublasCreate(&handle), "start cuBLAS");
    handle_.reset(handle, cublasDestroy);
    support::check(cublasSetStream(handle, stream), "give cuBLAS its stream");
  }

  int setup(SUNMatrix A) {
    double* const* blocks = matrices_.of(SUNMatrix_GpuSparse_Data(A));
    const bool done = blocks != nullptr &&
                      cublasDgetrfBatched(handle_.get(), n_, blocks, n_, pivots_.data(),
                                          status_.data(), blocks_) == CUBLAS_STATUS_SUCCESS &&
                      cudaMemcpyAsync(status_on_host_.data(), status_.data(), blocks_ * sizeof(int),
                                      cudaMemcpyDeviceToHost, stream_) == cudaSuccess &&
                      cudaStreamSynchronize(stream_) == cudaSuccess;
    if (!done) return support::kSolverFailed;
    const bool regular = std::all_of(status_on_host_.begin(), status_on_host_.end(),
                                     [](int zero_pivot) { return zero_pivot == 0; });
    return regular ? 0 : SUNLS_LUFACT_FAIL;
  }

  int solve(SUNMatrix A, N_Vector x, N_Vector b) {
    N_VScale(1, b, x);
    double* const* factors = matrices_.of(SUNMatrix_GpuSparse_Data(A));
    double* const* solutions = vectors_.of(support::data_of(x));
    int bad_argument = 0;
    const bool done =
        factors != nullptr && solutions != nullptr &&
        cublasDgetrsBatched(handle_.get(), CUBLAS_OP_N, n_, 1, factors, n_, pivots_.data(),
                            solutions, n_, &bad_argument, blocks_) == CUBLAS_STATUS_SUCCESS;
    return done && bad_argument == 0 ? 0 : support::kSolverFailed;
  }

 private:
  int blocks_, n_;
  cudaStream_t stream_;
  BlockAddresses matrices_, vectors_;
  Buffer<int> pivots_, status_;
  std::vector<int> status_on_host_;
  std::shared_ptr<cublasContext> handle_;
};

DenseLu* content_of(SUNLinearSolver S) { return static_cast<DenseLu*>(S->content); }

}  // namespace

support::LinearSolver make_dense_lu(N_Vector y, int n) {
  auto content = std::make_unique<DenseLu>(static_cast<int>(N_VGetLength(y) / n), n,
                                           static_cast<cudaStream_t>(support::stream_of(y)));
  support::LinearSolver solver = support::own(SUNLinSolNewEmpty(y->sunctx), "a linear solver");
  solver->content = content.release();
  solver->ops->gettype = [](SUNLinearSolver) { return SUNLINEARSOLVER_DIRECT; };
  solver->ops->setup = [](SUNLinearSolver S, SUNMatrix A) { return content_of(S)->setup(A); };
  solver->ops->solve = [](SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, sunrealtype) {
    return content_of(S)->solve(A, x, b);
  };
  solver->ops->free = [](SUNLinearSolver S) {
    delete content_of(S);
    SUNLinSolFreeEmpty(S);
    return 0;
  };
  return solver;
}

}  // namespace sungpu::kinetics
