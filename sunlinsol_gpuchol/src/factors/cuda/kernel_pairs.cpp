#include "factors/cuda/kernel_pairs.hpp"

#include <utility>

namespace sungpu::cuda {
namespace {

class PairedKernels final : public Factors {
 public:
  PairedKernels(SharedPlan shared_plan, const Structure& structure,
                std::unique_ptr<FactorKernels> factor, std::unique_ptr<SolveKernels> solve)
      : Factors(std::move(shared_plan)),
        factors_(structure.executor(), structure.shape().blocks, plan().factor_entries()),
        factor_(std::move(factor)),
        solve_(std::move(solve)) {}

  void reserve(FactorCheck check) override { factor_->reserve(check); }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    factor_->factor(a, check, factors_.data(), report);
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    solve_->solve(shape, factors_.data(), statuses, sides);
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
  return std::make_unique<PairedKernels>(plan, structure, std::move(factor), std::move(solve));
}

}  // namespace sungpu::cuda
