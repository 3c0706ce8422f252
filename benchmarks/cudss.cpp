// Times cuDSS, which gets all blocks as one "uniform batch" with a shared pattern. Its LU runs
// without pivoting, which is its faster setting.
#include <cudss.h>

#include <chrono>

#include "core/buffer.hpp"
#include "measure.hpp"
#include "peer_handles.hpp"

namespace bench {

SolverTimes measure_cudss(const Batch& batch) {
  using sungpu::to_device;
  using support::check;
  const Problem& p = batch.problem;
  const std::vector<double> right = batch.right_hand_side();
  const auto row_start = to_device(p.row_start);
  const auto column = to_device(p.column);
  const auto values = to_device(batch.values());
  const auto b = to_device(right);
  const auto x = sungpu::device_buffer<double>(right.size());

  const auto handle = make(cudssCreate, cudssDestroy);
  const auto settings = make(cudssConfigCreate, cudssConfigDestroy);
  const auto set = [&](cudssConfigParam_t name, auto value) {
    check(cudssConfigSet(settings.get(), name, &value, sizeof value), "configure cuDSS");
  };
  set(CUDSS_CONFIG_UBATCH_SIZE, batch.blocks);
  if (!p.positive_definite) set(CUDSS_CONFIG_PIVOT_TYPE, CUDSS_PIVOT_NONE);

  cudssData_t made = nullptr;
  check(cudssDataCreate(handle.get(), &made), "start cuDSS");
  const auto destroy = [&](cudssData_t data) { cudssDataDestroy(handle.get(), data); };
  const std::unique_ptr<cudssData, decltype(destroy)> data(made, destroy);

  const auto matrix = make(cudssMatrixCreateCsr, cudssMatrixDestroy, p.n, p.n, p.nnz(),
                           row_start.data(), nullptr, column.data(), values.data(), CUDA_R_32I,
                           CUDA_R_64F, p.positive_definite ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_GENERAL,
                           CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO);
  const auto vector_over = [&](double* array) {
    return make(cudssMatrixCreateDn, cudssMatrixDestroy, p.n, 1, p.n, array, CUDA_R_64F,
                CUDSS_LAYOUT_COL_MAJOR);
  };
  const auto solution = vector_over(x.data());
  const auto right_hand_side = vector_over(b.data());
  const auto run = [&](cudssPhase_t phase) {
    check(cudssExecute(handle.get(), phase, settings.get(), data.get(), matrix.get(),
                       solution.get(), right_hand_side.get()),
          "run cuDSS");
  };

  const auto start = std::chrono::steady_clock::now();
  run(CUDSS_PHASE_ANALYSIS);
  sungpu::cuda::check(cudaDeviceSynchronize(), "finish the analysis");
  const double analysis = support::seconds_since(start);
  return {"cuDSS", median_time(kDevice, batch.blocks, 1, [&] { run(CUDSS_PHASE_FACTORIZATION); }),
          median_time(kDevice, batch.blocks, kSolvesPerCycle, [&] { run(CUDSS_PHASE_SOLVE); }),
          batch.error(to_host(x.data(), right.size()), right), analysis};
}

}  // namespace bench
