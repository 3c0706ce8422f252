// The CUDA back end: the symmetry check, pairs of kernels, and the table of its functions.
#include <algorithm>
#include <utility>

#include "cuda/kernel_families.hpp"
#include "runtime/cuda.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 256;

// Thread: one pair of one block at a time.
__global__ void __launch_bounds__(kThreads)
    find_asymmetry(const __grid_constant__ MatrixView a, const MirrorPair* __restrict__ pairs,
                   std::int64_t count, int blocks, Report report) {
  volatile int& found = report.alarms->unsymmetric;
  for (std::int64_t k = std::int64_t{blockIdx.x} * kThreads + threadIdx.x; k < count * blocks;
       k += std::int64_t{gridDim.x} * kThreads) {
    if (report.verdicts == nullptr && found != 0) return;
    const int pair_verdict = pairs[k % count].judge(a, k / count);
    if (pair_verdict == verdict::kFactored) continue;
    if (pair_verdict != verdict::kNotFinite) found = 1;
    if (report.verdicts == nullptr) continue;
    atomicMin(report.verdicts + k / count, pair_verdict);
    report.alarms->failed = 1;
  }
}

void check_symmetry(const Structure& structure, const Buffer<MirrorPair>& pairs,
                    const MatrixView& a, Report report) {
  // A search that may stop early starts with few threads, so that stopping saves most of it.
  const std::int64_t most = report.verdicts == nullptr ? 32 : 1 << 12;
  const auto count = static_cast<std::int64_t>(pairs.size());
  const int blocks = structure.shape().blocks;
  const Grid grid{std::min(most, ceil_div<std::int64_t>(count * blocks, kThreads)), kThreads};
  launch(*structure.executor(), grid, find_asymmetry, a, pairs.data(), count, blocks, report);
}

class PairedFamilies final : public Factors {
 public:
  PairedFamilies(SharedPlan shared_plan, const Structure& structure,
                 std::unique_ptr<FactorKernels> factor, std::unique_ptr<SolveKernels> solve)
      : Factors(std::move(shared_plan)),
        factors_(structure.executor(), structure.shape().blocks, plan().factor_entries()),
        factor_(std::move(factor)),
        solve_(std::move(solve)) {}

  void reserve(FactorCheck check) override { factor_->reserve(check); }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    factor_->factor(a, check, factors_.data(), report);
  }

  void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) override {
    solve_->solve(shape, factors_.data(), verdicts, sides);
  }

  std::size_t bytes() const override {
    return factors_.bytes() + factor_->bytes() + solve_->bytes();
  }

 private:
  Buffer<double> factors_;
  std::unique_ptr<FactorKernels> factor_;
  std::unique_ptr<SolveKernels> solve_;
};

}  // namespace

std::unique_ptr<Factors> pair_kernels(const SharedPlan& plan, const Structure& structure,
                                      MakeFactorKernels* make_factor,
                                      MakeSolveKernels* make_solve) {
  auto factor = make_factor(*plan, structure);
  auto solve = factor ? make_solve(*plan, structure) : nullptr;
  if (!solve) return nullptr;
  return std::make_unique<PairedFamilies>(plan, structure, std::move(factor), std::move(solve));
}

const Backend& backend() {
  static constexpr Backend kBackend{analysis::Target::gpu, check_symmetry, repair_small,
                                    solve_repaired};
  return kBackend;
}

}  // namespace sungpu::cuda
