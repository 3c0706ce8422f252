// OpenMP across blocks. Within one, the threads are those of BLAS.
#include <algorithm>
#include <memory>
#include <utility>

#include "cpu/cpu_factors.hpp"
#include "cpu/front_kernels.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/parallel.hpp"

namespace sungpu::cpu {
namespace {

template <class InstructionSet>
class FrontalFactors final : public Factors {
 public:
  FrontalFactors(std::shared_ptr<const analysis::Plan> shared_plan, const Structure& structure)
      : Factors(std::move(shared_plan)),
        blocks_(structure.shape().blocks),
        threads_(threads_for(blocks_, plan().factor_entries())),
        room_(plan()),
        factors_(structure.executor(), blocks_, plan().factor_entries()),
        work_(structure.executor(), threads_, room_.front + room_.stack) {
    work_.zero();  // products run over unused parts of a front, where a denormal would be slow
  }

  void factor(const MatrixView& a, Weights /*weights*/, PivotTest test, Report report) override {
    for_each_block([&](std::int64_t block, FrontKernels& kernels) {
      report.verdicts[block] = kernels.factor(a, test);
    });
    raise_alarm_if_failed(report, blocks_);
  }

  void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) override {
    for_each_block([&](std::int64_t block, FrontKernels& kernels) {
      for (const auto [b, x] : sides) {
        kernels.solve(shape, verdicts[block], b, x);
      }
    });
  }

  std::string kernel_name() const override { return "cpu fronts"; }
  std::size_t bytes() const override { return factors_.bytes() + work_.bytes(); }

 private:
  template <class Body>
  void for_each_block(const Body& body) {
    const int threads = std::min(threads_, threads_for(blocks_, plan().factor_entries()));
    for_each_run(blocks_, threads, [&](int thread, std::int64_t first, std::int64_t end) {
      double* work = work_.data() + thread * (room_.front + room_.stack);
      InstructionSet::run([&] {
        for (std::int64_t block = first; block < end; ++block) {
          FrontKernels kernels(plan(), block, factors_.data() + block * plan().factor_entries(),
                               room_, work);
          body(block, kernels);
        }
      });
    });
  }

  int blocks_;
  int threads_;
  FrontKernels::Room room_;
  Buffer<double> factors_, work_;
};

}  // namespace

std::unique_ptr<Factors> make_frontal_factors(std::shared_ptr<const analysis::Plan> plan,
                                              const Structure& structure) {
  if (Avx2::available()) return std::make_unique<FrontalFactors<Avx2>>(std::move(plan), structure);
  return std::make_unique<FrontalFactors<Portable>>(std::move(plan), structure);
}

}  // namespace sungpu::cpu
