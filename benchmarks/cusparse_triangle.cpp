// Times cuSPARSE's triangular solve, SpSV, which has only one algorithm.
#include <cusparse.h>

#include <cmath>

#include "core/buffer.hpp"
#include "peer_handles.hpp"
#include "triangles.hpp"

namespace bench {

Timing time_cusparse_triangle(const LargeMatrix& lower, const std::vector<double>& b) {
  using sungpu::to_device;
  using support::check;

  const auto row_start = to_device(lower.row_start);
  const auto column = to_device(lower.column);
  const auto values = to_device(lower.values);
  const auto right = to_device(b);
  const auto x = to_device(std::vector<double>(lower.rows, NAN));

  const auto handle = make(cusparseCreate, cusparseDestroy);
  const auto matrix =
      make(cusparseCreateCsr, cusparseDestroySpMat, lower.rows, lower.rows, lower.nnz(),
           row_start.data(), column.data(), values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
           CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &fill_mode,
                                  sizeof fill_mode),
        "describe a triangle");
  const auto input =
      make(cusparseCreateDnVec, cusparseDestroyDnVec, lower.rows, right.data(), CUDA_R_64F);
  const auto output =
      make(cusparseCreateDnVec, cusparseDestroyDnVec, lower.rows, x.data(), CUDA_R_64F);
  auto analysis = make(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
  sungpu::Buffer<char> scratch;

  const double one = 1;
  const auto call = [&](auto function, auto... rest) {
    check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), input.get(),
                   output.get(), CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, analysis.get(), rest...),
          "run cuSPARSE's SpSV");
  };
  Timing times{"cuSPARSE", 0, 0, 0, ""};
  times.analysis = seconds_once(
      [&] {
        std::size_t bytes = 0;
        call(cusparseSpSV_bufferSize, &bytes);
        scratch = sungpu::device_buffer<char>(bytes);
        call(cusparseSpSV_analysis, scratch.data());
        sungpu::cuda::check(cudaStreamSynchronize(nullptr), "finish the analysis");
      },
      [&] {
        analysis = make(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
        scratch = {};
      });
  times.time = time_per_call(kDevice, [&] { call(cusparseSpSV_solve); });
  times.error = backward_error(lower, to_host(x.data(), lower.rows), b);
  return times;
}

}  // namespace bench
