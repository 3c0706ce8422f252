// The CPU's multifrontal kernels. The blocks of a batch are divided among the OpenMP threads. If
// one thread takes all blocks, as with a single block, each matrix product of a large front is
// divided among the threads instead.
#include <algorithm>
#include <memory>
#include <utility>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/parallel.hpp"
#include "factors/cpu/group_check.hpp"
#include "factors/factors.hpp"
#include "multifrontal/cpu/front_kernels.hpp"

namespace sungpu::cpu {
namespace {

class FrontalFactors final : public Factors {
 public:
  FrontalFactors(SharedPlan shared_plan, const Structure& structure)
      : Factors(std::move(shared_plan)),
        blocks_(structure.shape().blocks),
        threads_(threads_for(blocks_, plan().factor_entries())),
        sizes_(plan()),
        team_size_(threads_ > 1 ? 1 : threads_for(static_cast<std::int64_t>(sizes_.front), 1)),
        factors_(structure.executor(), blocks_, plan().factor_entries()),
        work_(structure.executor(), threads_, sizes_.front + sizes_.stack),
        product_work_(structure.executor(), std::int64_t{threads_} * team_size_,
                      kProductWorkValues),
        checked_pivots_(structure.executor(), threads_, plan().size()) {
    // The matrix products also read unused parts of a front. The workspace is cleared because a
    // denormal number left over in that memory would slow the products down.
    work_.zero();
  }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    for_each_block([&](int thread, std::int64_t block, FrontKernels& kernels) {
      Check measuring(plan(), check, factors_of(block),
                      checked_pivots_.data() + std::int64_t{thread} * plan().size());
      lay_out(a, block);
      measuring.measure_block();
      kernels.factor(a, {team_size_, product_work_.data() + thread * kProductWorkValues});
      report.statuses[block] =
          check.judge(measuring.measure_factors()[0], plan().order.data(), plan().size());
    });
    set_flag_if_failed(report, blocks_);
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    for_each_block([&](int /*thread*/, std::int64_t block, FrontKernels& kernels) {
      for (const auto [b, x] : sides) kernels.solve(shape, statuses[block], b, x);
    });
  }

  std::size_t bytes() const override {
    return factors_.bytes() + work_.bytes() + product_work_.bytes() + checked_pivots_.bytes();
  }

 private:
  using Check = GroupCheck<1>;

  double* factors_of(std::int64_t block) const {
    return factors_.data() + block * plan().factor_entries();
  }

  // Copies a block of the matrix into the memory of its factors, in the layout of
  // symbolic/plan.hpp, because GroupCheck::measure_block() reads it from there. The factorisation
  // then overwrites the copy.
  void lay_out(const MatrixView& a, std::int64_t block) const {
    double* values = factors_of(block);
    std::fill_n(values, plan().factor_entries(), 0.0);
    for (int entry = 0; entry < a.pattern.entries(); ++entry) {
      const std::int64_t position = plan().entry_position[entry];
      if (position == symbolic::Plan::kNowhere) continue;
      values[position] = a.shifted(block, entry, position < plan().size());
    }
  }

  template <class Body>
  void for_each_block(const Body& body) {
    const int threads = std::min(threads_, threads_for(blocks_, plan().factor_entries()));
    for_each_run(blocks_, threads, [&](int thread, std::int64_t first, std::int64_t end) {
      double* work = work_.data() + thread * (sizes_.front + sizes_.stack);
      run_widest([&] {
        for (std::int64_t block = first; block < end; ++block) {
          FrontKernels kernels(plan(), block, factors_of(block), sizes_, work);
          body(thread, block, kernels);
        }
      });
    });
  }

  int blocks_;
  int threads_;
  FrontKernels::WorkspaceSize sizes_;
  int team_size_;
  Buffer<double> factors_, work_, product_work_;
  Buffer<Check::Pivot> checked_pivots_;
};

}  // namespace

std::unique_ptr<Factors> make_frontal_factors(const SharedPlan& plan, const Structure& structure,
                                              Precision /*wanted*/) {
  return plan->tree ? std::make_unique<FrontalFactors>(plan, structure) : nullptr;
}

}  // namespace sungpu::cpu
