// The CPU's kernels for batches. A *group* has one block for each SIMD lane, and the groups are
// divided among the OpenMP threads.
#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

#include "batched/cpu/aligned_runs.hpp"
#include "batched/cpu/group_factor.hpp"
#include "batched/cpu/group_narrowing.hpp"
#include "batched/cpu/group_solve.hpp"
#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/parallel.hpp"
#include "factors/cpu/group_check.hpp"
#include "factors/factors.hpp"

namespace sungpu::cpu {
namespace {

// Chooses how far ahead each sweep of a solve prefetches. If the factors of one group of blocks
// take more than 64 KiB, a sweep prefetches 4 KiB ahead in its own direction. A smaller group would
// be finished before such a prefetch could help, so its sweeps prefetch the next group's factors
// instead.
Lookahead lookahead_for(std::size_t group_bytes) {
  constexpr std::size_t kLargestToAskAhead = 64 << 10;
  constexpr std::ptrdiff_t kWithinGroup = 4096;
  if (group_bytes > kLargestToAskAhead) return {kWithinGroup, -kWithinGroup};
  const auto next_group = static_cast<std::ptrdiff_t>(group_bytes);
  return {next_group, next_group};
}

// Factors in double precision are computed directly in their final storage. Factors in single
// precision are first computed as doubles in the thread's workspace, which stays in the cache, and
// are then converted to floats.
template <class InstructionSet, int Width>
class LaneFactors final : public Factors {
 public:
  LaneFactors(std::shared_ptr<const symbolic::Plan> shared_plan, const Structure& structure,
              Precision precision)
      : Factors(std::move(shared_plan)),
        single_(precision == Precision::single),
        blocks_(structure.shape().blocks),
        groups_(ceil_div<std::int64_t>(blocks_, Width)),
        threads_(threads_for(groups_, Width * plan().factor_entries())),
        schedule_(plan(), structure.pattern()),
        factors_(structure.executor(), groups_,
                 single_ ? sizeof(Floats) * (plan().factor_entries() + plan().size())
                         : sizeof(Lanes) * plan().factor_entries()),
        work_(structure.executor(), threads_,
              sizeof(Lanes) * (work_vectors() + (single_ ? plan().factor_entries() : 0))) {}

  void factor(const MatrixView& a, Weights weights, FactorCheck check, Report report) override {
    check.single = single_;
    for_each_group([&](const Group<Width>& group, void* stored, Lanes* work) {
      Lanes* full = single_ ? work + work_vectors() : static_cast<Lanes*>(stored);
      GroupFactor<Width> factor(plan(), group, full, work);
      Check measuring(plan(), check, full, reinterpret_cast<CheckedPivot*>(work + plan().size()));
      factor.assemble(a, schedule_);
      measuring.measure_block();
      factor.eliminate(schedule_);
      auto measures = measuring.measure_factors();
      if (single_)
        narrow(plan(), group, weights, full, static_cast<Floats*>(stored), work, measures);
      for (int lane = 0; lane < group.blocks(); ++lane) {
        report.statuses[group.block(lane)] =
            check.judge(measures[lane], plan().order.data(), plan().size());
      }
    });
    set_flag_if_failed(report, blocks_);
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    single_ ? solve_with<float>(shape, statuses, sides)
            : solve_with<double>(shape, statuses, sides);
  }

  Precision precision() const override { return single_ ? Precision::single : Precision::full; }
  std::size_t bytes() const override { return factors_.bytes() + work_.bytes(); }

 private:
  using Lanes = typename Group<Width>::Lanes;
  using Floats = typename Group<Width>::Floats;
  using Check = GroupCheck<Width>;
  using CheckedPivot = typename Check::Pivot;

  // Returns the size of one thread's workspace, in units of sizeof(Lanes). The workspace holds two
  // arrays, each with one element per unknown. The first, of Lanes, is scratch space for the
  // factorisation. The second, of CheckedPivot, is for the check of the factors' accuracy.
  std::int64_t work_vectors() const {
    return std::int64_t{1 + sizeof(CheckedPivot) / sizeof(Lanes)} * plan().size();
  }

  template <class Real>
  void solve_with(BatchShape shape, const int* statuses, const RightHandSides& sides) {
    using Solve = GroupSolve<Width, Real>;
    const Lookahead lookahead = lookahead_for(factors_.stride());
    for_each_group([&](const Group<Width>& group, void* stored, Lanes* work) {
      Solve solve(plan(), group, static_cast<typename Solve::Stored*>(stored), work, lookahead);
      for (const auto [b, x] : sides) solve.run(shape, statuses, b, x);
    });
  }

  template <class Body>
  void for_each_group(const Body& body) {
    const int threads = std::min(threads_, threads_for(groups_, Width * plan().factor_entries()));
    for_each_run(groups_, threads, [&](int thread, std::int64_t first, std::int64_t end) {
      InstructionSet::run([&] {
        for (std::int64_t group = first; group < end; ++group) {
          body(Group<Width>(group, blocks_), factors_[group], static_cast<Lanes*>(work_[thread]));
        }
      });
    });
  }

  bool single_;
  int blocks_;
  std::int64_t groups_;
  int threads_;
  FactorSchedule schedule_;
  AlignedRuns factors_, work_;
};

}  // namespace

template <int Width>
std::unique_ptr<Factors> make_lane_factors(const SharedPlan& plan, const Structure& structure,
                                           Precision wanted) {
  using Instructions =
      std::conditional_t<Width == 8, Avx512, std::conditional_t<Width == 4, Avx2, Portable>>;
  if (!Instructions::available()) return nullptr;
  return std::make_unique<LaneFactors<Instructions, Width>>(plan, structure, wanted);
}

template MakeFactors make_lane_factors<1>;
template MakeFactors make_lane_factors<2>;
template MakeFactors make_lane_factors<4>;
template MakeFactors make_lane_factors<8>;

}  // namespace sungpu::cpu
