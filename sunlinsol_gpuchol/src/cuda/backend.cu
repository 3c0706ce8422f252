// The CUDA back end: which kernels serve a plan, and the symmetry check.
#include <algorithm>
#include <utility>

#include "cuda/supernodal_factors.cuh"
#include "cuda/tiled_factors.cuh"
#include "factors.hpp"
#include "runtime/cuda.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 256;

// Thread: one row at a time.
__global__ void __launch_bounds__(kThreads)
    find_asymmetry(MatrixView a, BatchShape shape, Report report) {
  volatile int& found = report.alarms->unsymmetric;
  for (std::int64_t row = std::int64_t{blockIdx.x} * kThreads + threadIdx.x; row < shape.length();
       row += std::int64_t{gridDim.x} * kThreads) {
    if (report.verdicts == nullptr && found != 0) return;
    const int row_verdict = symmetry_of_row(a, row / shape.n, static_cast<int>(row % shape.n));
    if (row_verdict == verdict::kFactored) continue;
    found = 1;
    if (report.verdicts == nullptr) return;
    atomicMin(report.verdicts + row / shape.n, row_verdict);
    report.alarms->failed = 1;
  }
}

void check_symmetry(const Structure& structure, const MatrixView& a, Report report) {
  // A search that may stop early starts with few threads, so that stopping saves most of it.
  const std::int64_t most = report.verdicts == nullptr ? 32 : 1 << 16;
  const Grid grid{std::min(most, ceil_div<std::int64_t>(structure.shape().length(), kThreads)),
                  kThreads};
  launch(*structure.executor(), grid, find_asymmetry, a, structure.shape(), report);
}

std::unique_ptr<Factors> make_factors(std::shared_ptr<const analysis::Plan> plan,
                                      const Structure& structure) {
  if (auto tiled = make_tiled_factors(plan, structure)) return tiled;
  return make_supernodal_factors(std::move(plan), structure);
}

}  // namespace

const Backend& backend() {
  static constexpr Backend kBackend{make_factors, check_symmetry};
  return kBackend;
}

}  // namespace sungpu::cuda
