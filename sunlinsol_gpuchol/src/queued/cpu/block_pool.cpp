#include "queued/cpu/block_pool.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "batched/cpu/aligned_runs.hpp"
#include "batched/cpu/group_factor.hpp"
#include "batched/cpu/group_solve.hpp"
#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/transpose.hpp"
#include "factors/cpu/group_check.hpp"
#include "symbolic/graph.hpp"

namespace sungpu::cpu {
namespace {

// Neighbouring blocks form a *group* that is stored and solved together, with a SIMD lane for each
// block. Unless the next blocks of a list are such a group, they are factored together in a
// workspace, and each one's factors are then copied into its own lane of its own group.
template <class InstructionSet, int Width>
class LanePool final : public BlockPool {
 public:
  LanePool(std::shared_ptr<const Pattern> pattern, int blocks, std::shared_ptr<Executor> executor,
           PoolOptions options)
      : BlockPool(std::move(pattern), blocks, std::move(executor), options),
        groups_(ceil_div(blocks, Width)),
        pivot_of_(symbolic::inverse(plan_->order)),
        schedule_(*plan_, structure_.pattern()),
        factors_(structure_.executor(), groups_ + 1, sizeof(Lanes) * plan_->factor_entries()),
        work_(structure_.executor(), 1, (sizeof(Lanes) + sizeof(CheckedPivot)) * plan_->size()) {
    // A lane that has never been factored is solved with the others, and must hold plain numbers.
    structure_.executor()->zero(factors_[0], groups_ * factors_.stride());
  }

  void factor(const MatrixView& a, BlockList list) override {
    InstructionSet::run([&] {
      for (int first = 0; first < list.size(); first += Width) {
        factor_group(a, Group<Width>(list.blocks + first, list.size() - first));
      }
    });
    for (int k = 0; reserve_.view().exists() && k < list.size(); ++k) {
      int& status = statuses_.data()[list[k]];
      if (status == block_status::kFactored) continue;
      run_widest([&] { status = reserve_.view().template repair<OneThread>(a, list[k], nullptr); });
    }
  }

  void solve(const bool* wanted, double* sides) override {
    InstructionSet::run([&] {
      for (int index = 0; index < groups_; ++index) solve_group(index, wanted, sides);
    });
    for (int block = 0; reserve_.view().exists() && block < structure_.shape().blocks; ++block) {
      if (!wanted[block] || statuses()[block] != block_status::kRepaired) continue;
      run_widest([&] {
        reserve_.view()
            .template of<OneThread>(structure_.pattern_view(), block)
            .solve_densely(sides + structure_.shape().at(block, 0));
      });
    }
  }

  std::size_t bytes() const override { return shared_bytes() + factors_.bytes() + work_.bytes(); }

 private:
  using Lanes = typename Group<Width>::Lanes;
  using CheckedPivot = typename GroupCheck<Width>::Pivot;

  Lanes* factors_of(int group) const { return static_cast<Lanes*>(factors_[group]); }
  Lanes* work() const { return static_cast<Lanes*>(work_[0]); }

  static bool is_whole_group(const Group<Width>& listed) {
    bool whole = listed.blocks() == Width && listed.block(0) % Width == 0;
    for (int lane = 1; whole && lane < Width; ++lane) {
      whole = listed.block(lane) == listed.block(0) + lane;
    }
    return whole;
  }

  void factor_group(const MatrixView& a, const Group<Width>& group) {
    const symbolic::Plan& plan = *plan_;
    const bool in_place = is_whole_group(group);
    Lanes* fresh = factors_of(in_place ? static_cast<int>(group.block(0)) / Width : groups_);
    GroupFactor<Width> factor(plan, group, fresh, work());
    GroupCheck<Width> measuring(plan, kCheck, fresh,
                                reinterpret_cast<CheckedPivot*>(work() + plan.size()));
    factor.assemble(a, schedule_);
    measuring.measure_block();
    factor.eliminate(schedule_);
    const auto measures = measuring.measure_factors();

    const std::int64_t entries = plan.factor_entries();
    for (int lane = 0; lane < group.blocks(); ++lane) {
      const auto block = static_cast<int>(group.block(lane));
      statuses_.data()[block] = kCheck.judge(measures[lane], plan.order.data(), plan.size(), false);
      if (in_place) continue;
      const double* from = reinterpret_cast<const double*>(fresh) + lane;
      double* to = reinterpret_cast<double*>(factors_of(block / Width)) + block % Width;
      for (std::int64_t k = 0; k < entries * Width; k += Width) to[k] = from[k];
    }
  }

  void solve_group(int index, const bool* wanted, double* sides) {
    const BatchShape shape = structure_.shape();
    const Group<Width> group(index, shape.blocks);
    const auto takes_part = [&](std::int64_t block) {
      return wanted[block] && statuses()[block] == block_status::kFactored;
    };
    bool any = false;
    for (int lane = 0; lane < group.blocks(); ++lane) any |= takes_part(group.block(lane));
    if (!any) return;

    Lanes* x = work();
    const int* pivot_of = pivot_of_.data();
    const auto side_of = [&](int lane) { return sides + shape.at(group.block(lane), 0); };
    Transpose<Width>::rows_to_lanes(shape.n, side_of,
                                    [&](int i, const Lanes& b) { x[pivot_of[i]] = b; });
    GroupSolve<Width, double>(*plan_, group, factors_of(index), x, {kAhead, -kAhead}).sweep();

    // The solutions that are not wanted go to the spare end of the workspace.
    std::array<double*, Width> targets{};
    targets.fill(reinterpret_cast<double*>(x + shape.n));
    for (int lane = 0; lane < group.blocks(); ++lane) {
      if (takes_part(group.block(lane))) targets[lane] = side_of(lane);
    }
    Transpose<Width>::lanes_to_rows(
        shape.n, [&](int i, Lanes& solution) { solution = x[pivot_of[i]]; },
        [&](int lane) { return targets[lane]; });
  }

  static constexpr std::ptrdiff_t kAhead = 1024;  // the sweeps' prefetch distance in bytes

  int groups_;
  std::vector<int> pivot_of_;  // each unknown
  FactorSchedule schedule_;
  AlignedRuns factors_;  // of each group, and then the workspace in which a list is factored
  AlignedRuns work_;
};

}  // namespace

std::unique_ptr<BlockPool> BlockPool::make(std::shared_ptr<const Pattern> pattern, int blocks,
                                           std::shared_ptr<Executor> executor,
                                           PoolOptions options) {
  return with_widest_lanes([&](auto set, auto width) -> std::unique_ptr<BlockPool> {
    return std::make_unique<LanePool<decltype(set), decltype(width)::value>>(
        std::move(pattern), blocks, std::move(executor), options);
  });
}

}  // namespace sungpu::cpu
