// SIMD lanes across the blocks of a group, OpenMP across groups.
#include <algorithm>
#include <memory>
#include <utility>

#include "cpu/cpu_factors.hpp"
#include "cpu/group_kernels.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/parallel.hpp"

namespace sungpu::cpu {
namespace {

template <class InstructionSet, int Width>
class LaneFactors final : public Factors {
 public:
  LaneFactors(std::shared_ptr<const analysis::Plan> shared_plan, const Structure& structure,
              const char* name)
      : Factors(std::move(shared_plan)),
        name_(name),
        blocks_(structure.shape().blocks),
        groups_(ceil_div<std::int64_t>(blocks_, Width)),
        threads_(threads_for(groups_, Width * plan().factor_entries())),
        lower_schedule_(plan(), plan().lower, plan().upper()),
        factors_(structure.executor(), groups_, Width * plan().factor_entries()),
        work_(structure.executor(), threads_, std::size_t{Width} * plan().size()) {
    if (!plan().symmetric()) upper_schedule_ = Schedule(plan(), plan().upper(), plan().lower);
  }

  void factor(const MatrixView& a, Weights /*weights*/, PivotTest test, Report report) override {
    for_each_group([&](Kernels& kernels) {
      kernels.factor(a, lower_schedule_, upper_schedule_, test, report.verdicts);
    });
    raise_alarm_if_failed(report, blocks_);
  }

  void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) override {
    for_each_group([&](Kernels& kernels) {
      for (const auto [b, x] : sides) kernels.solve(shape, verdicts, b, x);
    });
  }

  std::string kernel_name() const override { return name_; }
  std::size_t bytes() const override { return factors_.bytes() + work_.bytes(); }

 private:
  using Kernels = GroupKernels<Width>;

  // Runs of doubles that each start on a cache line, whatever alignment a memory helper gives.
  class AlignedRuns {
   public:
    AlignedRuns(const std::shared_ptr<Executor>& executor, std::size_t runs, std::size_t length)
        : stride_(ceil_div(length, kLine) * kLine),
          lines_(executor, runs * stride_ / kLine + 1, kLine) {
      void* start = lines_.data();
      std::size_t room = lines_.bytes();
      first_ = static_cast<double*>(std::align(kLine * sizeof(double), 0, start, room));
    }
    double* operator[](std::size_t run) const { return first_ + run * stride_; }
    std::size_t bytes() const { return lines_.bytes(); }

   private:
    static constexpr std::size_t kLine = 8;
    std::size_t stride_;
    Buffer<double> lines_;
    double* first_;
  };

  template <class Body>
  void for_each_group(const Body& body) {
    const int threads = std::min(threads_, threads_for(groups_, Width * plan().factor_entries()));
    for_each_run(groups_, threads, [&](int thread, std::int64_t first, std::int64_t end) {
      InstructionSet::run([&] {
        for (std::int64_t group = first; group < end; ++group) {
          const auto blocks = std::min<std::int64_t>(Width, blocks_ - group * Width);
          Kernels kernels(
              plan(), {group * Width, static_cast<int>(blocks), factors_[group], work_[thread]});
          body(kernels);
        }
      });
    });
  }

  const char* name_;
  int blocks_;
  std::int64_t groups_;
  int threads_;
  Schedule lower_schedule_, upper_schedule_;
  AlignedRuns factors_, work_;
};

}  // namespace

// The widest lanes that the processor has and that the batch mostly fills.
std::unique_ptr<Factors> make_lane_factors(std::shared_ptr<const analysis::Plan> plan,
                                           const Structure& structure) {
  const int blocks = structure.shape().blocks;
  if (blocks > 2 && Avx2::available()) {
    return std::make_unique<LaneFactors<Avx2, 4>>(std::move(plan), structure,
                                                  "cpu supernodal, 4 lanes of AVX2");
  }
  if (blocks > 1) {
    return std::make_unique<LaneFactors<Portable, 2>>(std::move(plan), structure,
                                                      "cpu supernodal, 2 lanes");
  }
  return std::make_unique<LaneFactors<Portable, 1>>(std::move(plan), structure, "cpu supernodal");
}

}  // namespace sungpu::cpu
