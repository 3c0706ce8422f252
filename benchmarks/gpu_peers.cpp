// Times the libraries that we compare with on the GPU: NVIDIA's, and SUNDIALS' batchQR solver,
// which builds on NVIDIA's.
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <chrono>
#include <climits>
#include <cmath>
#include <memory>
#include <utility>

#include "core/buffer.hpp"
#include "large_operations.hpp"
#include "measure.hpp"
#include "peer_handles.hpp"
#include "reactors/cvode/linear_system.hpp"

namespace bench {
namespace {

using sungpu::Buffer;
using sungpu::device_buffer;
using sungpu::to_device;
using sungpu::cuda::check;
using support::check;

void copy(double* to, const double* from, std::size_t count) {
  sungpu::cuda::check(cudaMemcpyAsync(to, from, count * sizeof(double), cudaMemcpyDefault), "copy");
}

Buffer<double*> pointer_per_block(double* first, int blocks, std::size_t stride) {
  std::vector<double*> pointers(blocks);
  for (int block = 0; block < blocks; ++block) pointers[block] = first + block * stride;
  return to_device(pointers);
}

std::vector<double> dense_samples(const Problem& p) {
  std::vector<double> dense(p.samples() * p.n * p.n);
  for (std::size_t sample = 0; sample < p.samples(); ++sample) {
    for (int i = 0; i < p.n; ++i) {
      for (int k = p.row_start[i]; k < p.row_start[i + 1]; ++k) {
        dense[(sample * p.n + p.column[k]) * p.n + i] = p.values[sample * p.nnz() + k];
      }
    }
  }
  return dense;
}

// The arrays on which cuBLAS's and cuSOLVER's dense solvers work. The measured times leave out the
// conversion of the blocks to dense form, and the restoring of the inputs that these solvers
// overwrite.
struct DenseBatch {
  explicit DenseBatch(const Batch& sparse) : batch(sparse) {}

  template <class Factor, class Solve>
  SolverTimes measure(const char* who, const Factor& factor, const Solve& solve) const {
    const auto reset_matrix = [&] {
      repeat_into(kDevice, factors.data(), square * batch.blocks, samples);
    };
    const auto reset_vector = [&] { copy(x.data(), original_b.data(), b.size()); };
    const auto run_factor = [&] { check(factor(), "factor with a dense peer"); };
    const auto run_solve = [&] { check(solve(), "solve with a dense peer"); };
    const double setup_time = median_time(kDevice, batch.blocks, 1, reset_matrix, run_factor);
    const double solve_time =
        median_time(kDevice, batch.blocks, kSolvesPerCycle, reset_vector, run_solve);
    reset_vector();
    run_solve();
    return {who, setup_time, solve_time, batch.error(to_host(x.data(), b.size()), b)};
  }

  const Batch& batch;
  std::size_t square = std::size_t{1} * batch.problem.n * batch.problem.n;
  std::vector<double> b = batch.right_hand_side();
  std::vector<double> samples = dense_samples(batch.problem);
  Buffer<double> original_b = to_device(b);
  Buffer<double> factors = device_buffer<double>(square * batch.blocks);
  Buffer<double> x = device_buffer<double>(b.size());
  Buffer<double*> each_matrix = pointer_per_block(factors.data(), batch.blocks, square);
  Buffer<double*> each_vector = pointer_per_block(x.data(), batch.blocks, batch.problem.n);
  Buffer<int> status = device_buffer<int>(batch.blocks);
};

// Copies of a matrix and an input vector on the GPU, an output vector that starts as NaN, and
// cuSPARSE's descriptions of all three.
struct CusparseOperands {
  CusparseOperands(const LargeMatrix& a, const std::vector<double>& x)
      : row_start(to_device(a.row_start)),
        column(to_device(a.column)),
        values(to_device(a.values)),
        input(to_device(x)),
        output(to_device(std::vector<double>(a.rows, NAN))),
        handle(make(cusparseCreate, cusparseDestroy)),
        matrix(make(cusparseCreateCsr, cusparseDestroySpMat, a.rows, a.columns, a.nnz(),
                    row_start.data(), column.data(), values.data(), CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)),
        in(make(cusparseCreateDnVec, cusparseDestroyDnVec, a.columns, input.data(), CUDA_R_64F)),
        out(make(cusparseCreateDnVec, cusparseDestroyDnVec, a.rows, output.data(), CUDA_R_64F)) {}

  std::vector<double> result() const { return to_host(output.data(), output.size()); }

  Buffer<int> row_start, column;
  Buffer<double> values, input, output;
  std::shared_ptr<cusparseContext> handle;
  std::shared_ptr<cusparseSpMatDescr> matrix;
  std::shared_ptr<cusparseDnVecDescr> in, out;
};

// Times y = A x by cuSPARSE, after preprocessing if this version offers it. error_of(y) returns the
// error of the answer.
template <class ErrorOf>
Timing time_spmv(const LargeMatrix& a, const std::vector<double>& x, cusparseSpMVAlg_t algorithm,
                 int calls, const ErrorOf& error_of) {
  const CusparseOperands operands(a, x);
  const auto call = [&](auto* routine, auto* last) {
    const double one = 1;
    const double zero = 0;
    check(routine(operands.handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                  operands.matrix.get(), operands.in.get(), &zero, operands.out.get(), CUDA_R_64F,
                  algorithm, last),
          "multiply with cuSPARSE");
  };

  const auto start = std::chrono::steady_clock::now();
  std::size_t work_bytes = 0;
  call(cusparseSpMV_bufferSize, &work_bytes);
  const auto work = device_buffer<char>(work_bytes);
#if CUDART_VERSION >= 12040
  call(cusparseSpMV_preprocess, work.data());
#endif
  sungpu::cuda::check(cudaDeviceSynchronize(), "preprocess");
  const double analysis = support::seconds_since(start);
  return {"cuSPARSE", median_time(kDevice, 1, calls, [&] { call(cusparseSpMV, work.data()); }),
          error_of(operands.result()), analysis, ""};
}

}  // namespace

double measure_bandwidth() {
  constexpr std::size_t kCount = std::size_t{1} << 27;
  const auto from = device_buffer<double>(kCount);
  const auto to = device_buffer<double>(kCount);
  sungpu::cuda::check(cudaMemset(from.data(), 0x5a, kCount * sizeof(double)), "fill memory");
  return 2 * sizeof(double) * kCount /
         median_time(kDevice, 1, kSolvesPerCycle, [&] { copy(to.data(), from.data(), kCount); });
}

SolverTimes measure_cublas(const Batch& batch) {
  const DenseBatch dense(batch);
  const int n = batch.problem.n;
  const auto pivots = device_buffer<int>(dense.b.size());
  const auto handle = make(cublasCreate, cublasDestroy);
  const auto factor = [&] {
    return cublasDgetrfBatched(handle.get(), n, dense.each_matrix.data(), n, pivots.data(),
                               dense.status.data(), batch.blocks);
  };
  const auto solve = [&] {
    int info = 0;
    return cublasDgetrsBatched(handle.get(), CUBLAS_OP_N, n, 1, dense.each_matrix.data(), n,
                               pivots.data(), dense.each_vector.data(), n, &info, batch.blocks);
  };
  return dense.measure("cuBLAS", factor, solve);
}

SolverTimes measure_cusolver(const Batch& batch) {
  const DenseBatch dense(batch);
  const int n = batch.problem.n;
  const auto handle = make(cusolverDnCreate, cusolverDnDestroy);
  const auto factor = [&] {
    return cusolverDnDpotrfBatched(handle.get(), CUBLAS_FILL_MODE_LOWER, n,
                                   dense.each_matrix.data(), n, dense.status.data(), batch.blocks);
  };
  const auto solve = [&] {
    return cusolverDnDpotrsBatched(handle.get(), CUBLAS_FILL_MODE_LOWER, n, 1,
                                   dense.each_matrix.data(), n, dense.each_vector.data(), n,
                                   dense.status.data(), batch.blocks);
  };
  return dense.measure("cuSOLVER", factor, solve);
}

// cuSPARSE is given the whole batch as one CSR matrix.
OperationTime measure_cusparse_product(const Batch& batch) {
  const Problem& p = batch.problem;
  check(batch.blocks > INT_MAX / p.nnz() ? -1 : 0, "index so many values for cuSPARSE");
  const int rows = batch.blocks * p.n;
  LargeMatrix whole{p.name, rows, rows, {0}, {}, batch.values()};
  whole.column.reserve(whole.values.size());
  for (int block = 0; block < batch.blocks; ++block) {
    for (int i = 1; i <= p.n; ++i) whole.row_start.push_back(block * p.nnz() + p.row_start[i]);
    for (const int j : p.column) whole.column.push_back(block * p.n + j);
  }
  const std::vector<double> x = batch.right_hand_side();
  const auto error_of = [&](const auto& y) { return batch.error(x, y).componentwise; };
  const Timing timing = time_spmv(whole, x, CUSPARSE_SPMV_ALG_DEFAULT, kSolvesPerCycle, error_of);
  return {timing.time / batch.blocks, timing.error};
}

Timing time_cusparse_product(const LargeMatrix& a, const std::vector<double>& x, int calls) {
  const auto error_of = [&](const auto& y) { return backward_error(a, x, y); };
  Timing fastest{"", HUGE_VAL, 0, 0, ""};
  for (const auto& [algorithm, name] : {std::pair(CUSPARSE_SPMV_ALG_DEFAULT, "ALG_DEFAULT"),
                                        std::pair(CUSPARSE_SPMV_CSR_ALG1, "CSR_ALG1"),
                                        std::pair(CUSPARSE_SPMV_CSR_ALG2, "CSR_ALG2")}) {
    Timing timing = time_spmv(a, x, algorithm, calls, error_of);
    timing.method = name;
    if (timing.time < fastest.time) fastest = timing;
  }
  return fastest;
}

// cuSPARSE's triangular solve, SpSV, has only one algorithm.
Timing time_cusparse_triangle(const LargeMatrix& lower, const std::vector<double>& b) {
  const CusparseOperands operands(lower, b);
  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  check(cusparseSpMatSetAttribute(operands.matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &fill_mode,
                                  sizeof fill_mode),
        "describe a triangle");
  auto analysis = make(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
  Buffer<char> scratch;

  const double one = 1;
  const auto call = [&](auto function, auto... rest) {
    check(function(operands.handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                   operands.matrix.get(), operands.in.get(), operands.out.get(), CUDA_R_64F,
                   CUSPARSE_SPSV_ALG_DEFAULT, analysis.get(), rest...),
          "run cuSPARSE's SpSV");
  };
  Timing times{"cuSPARSE", 0, 0, 0, ""};
  times.analysis = seconds_once(
      [&] {
        std::size_t bytes = 0;
        call(cusparseSpSV_bufferSize, &bytes);
        scratch = device_buffer<char>(bytes);
        call(cusparseSpSV_analysis, scratch.data());
        sungpu::cuda::check(cudaStreamSynchronize(nullptr), "finish the analysis");
      },
      [&] {
        analysis = make(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
        scratch = {};
      });
  times.time = time_per_call(kDevice, [&] { call(cusparseSpSV_solve); });
  times.error = backward_error(lower, operands.result(), b);
  return times;
}

SolverTimes measure_batch_qr(const Batch& batch) {
  const support::Context context = support::make_context();
  const SolveVectors vectors(batch, kDevice, context.get());
  const kinetics::LinearSystem system =
      kinetics::make_linear_system(kinetics::SolverKind::batch_qr, kDevice, batch.problem.row_start,
                                   batch.problem.column, vectors.x.get());
  repeat_into(kDevice, system.values_of(system.matrix.get()), batch.stored_values(),
              batch.problem.values);
  check(SUNLinSolInitialize(system.solver.get()), "initialise batchQR");
  // batchQR factors the matrix again in every Solve, which may take seconds. Each timed run
  // therefore has only one Solve.
  return measure_solver("batchQR", vectors, system.solver.get(), system.matrix.get(),
                        /*solves_per_run=*/1);
}

}  // namespace bench
