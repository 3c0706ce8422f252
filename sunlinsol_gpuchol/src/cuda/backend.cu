// The CUDA back end: which kernels serve a plan, and the symmetry check.
#include <algorithm>
#include <initializer_list>
#include <string>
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

// The last maker must take any plan.
template <class Make, class... Arguments>
auto first_that_suits(std::initializer_list<Make*> makers, const Arguments&... arguments) {
  for (auto make = makers.begin();; ++make) {
    if (auto kernels = (*make)(arguments...)) return kernels;
  }
}

class PairedFamilies final : public Factors {
 public:
  PairedFamilies(SharedPlan shared_plan, const Structure& structure)
      : Factors(std::move(shared_plan)),
        factors_(structure.executor(), structure.shape().blocks, plan().factor_entries()),
        factor_(first_that_suits({make_tile_factor, make_multifrontal, make_supernodal_factor},
                                 plan(), structure)),
        solve_(first_that_suits(
            {make_listed_solve, make_tile_solve, make_task_graph_solve, make_supernodal_solve},
            plan(), structure)) {}

  void factor(const MatrixView& a, Weights /*weights*/, PivotTest test, Report report) override {
    factor_->factor(a, test, factors_.data(), report);
  }

  void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) override {
    solve_->solve(shape, factors_.data(), verdicts, sides);
  }

  std::string kernel_name() const override { return name_of(*factor_, *solve_); }

  std::size_t bytes() const override {
    return factors_.bytes() + factor_->bytes() + solve_->bytes();
  }

 private:
  Buffer<double> factors_;
  std::unique_ptr<FactorKernels> factor_;
  std::unique_ptr<SolveKernels> solve_;
};

std::unique_ptr<Factors> pair_families(const SharedPlan& plan, const Structure& structure,
                                       Precision /*wanted*/) {
  return std::make_unique<PairedFamilies>(plan, structure);
}

std::unique_ptr<Factors> make_factors(SharedPlan plan, const Structure& structure,
                                      Precision wanted) {
  return first_that_suits({make_head_and_tail, make_single_tiles, pair_families}, plan, structure,
                          wanted);
}

}  // namespace

const Backend& backend() {
  static constexpr Backend kBackend{analysis::Target::gpu, make_factors, check_symmetry,
                                    repair_small, solve_repaired};
  return kBackend;
}

}  // namespace sungpu::cuda
