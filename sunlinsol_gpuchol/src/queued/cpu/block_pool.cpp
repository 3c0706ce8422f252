#include "queued/cpu/block_pool.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "batched/cpu/aligned_runs.hpp"
#include "batched/cpu/group_rows.hpp"
#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/transpose.hpp"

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
        schedule_(row_schedule(*plan_, structure_, sizeof(Lanes))),
        factors_(structure_.executor(), groups_ + 1, sizeof(Lanes) * plan_->factor_entries()),
        gathered_(structure_.executor(), 1, sizeof(Lanes) * structure_.pattern().entries()),
        work_(structure_.executor(), 1, sizeof(Lanes) * Rows::kWorkVectors * plan_->size()) {
    // A lane that has never been factored is solved with the others, and must hold plain numbers.
    structure_.executor()->zero(factors_[0], groups_ * factors_.stride());
  }

  void factor(const MatrixView& a, BlockList list, SideBySide listed) override {
    InstructionSet::run([&] {
      for (int first = 0; first < list.size(); first += Width) {
        const Group<Width> group(list.blocks + first, list.size() - first);
        const SideBySide own = listed.values != nullptr
                                   ? SideBySide{listed.values + first, listed.stride}
                                   : gather(a, group);
        GroupMatrices<Width> matrices{{},
                                      &structure_.pattern(),
                                      own.values,
                                      own.stride,
                                      a.mass != nullptr ? a.mass : schedule_->identity};
        group.gather(matrices.scale, [&](std::int64_t block) { return a.scale_of(block); });
        factor_group(matrices, group);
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

  void solve_side_by_side(int count, double* sides, std::int64_t stride) override {
    InstructionSet::run([&] {
      Lanes* x = work();
      const int* pivot_of = schedule_->pivot_of;
      const int n = structure_.shape().n;
      for (int first = 0; first < count; first += Width) {
        double* own = sides + first;
        for (int i = 0; i < n; ++i) std::memcpy(&x[pivot_of[i]], own + i * stride, sizeof *x);
        Rows(*plan_, *schedule_, factors_of(first / Width), x).solve();
        for (int i = 0; i < n; ++i) std::memcpy(own + i * stride, &x[pivot_of[i]], sizeof *x);
      }
    });
  }

  std::size_t bytes() const override {
    return shared_bytes() + schedule_.bytes() + factors_.bytes() + gathered_.bytes() +
           work_.bytes();
  }

 private:
  using Lanes = typename Group<Width>::Lanes;
  using Rows = GroupRows<Width>;

  Lanes* factors_of(int group) const { return static_cast<Lanes*>(factors_[group]); }
  Lanes* work() const { return static_cast<Lanes*>(work_[0]); }

  static bool is_whole_group(const Group<Width>& listed) {
    bool whole = listed.blocks() == Width && listed.block(0) % Width == 0;
    for (int lane = 1; whole && lane < Width; ++lane) {
      whole = listed.block(lane) == listed.block(0) + lane;
    }
    return whole;
  }

  SideBySide gather(const MatrixView& a, const Group<Width>& group) const {
    auto* const gathered = static_cast<Lanes*>(gathered_[0]);
    std::array<const double*, Width> rows{};
    for (int lane = 0; lane < Width; ++lane) rows[lane] = a.block_values(group.block(lane));
    Transpose<Width>::rows_to_lanes(
        a.pattern.slots, [rows](int lane) { return rows[lane]; },
        [gathered](int entry, const Lanes& values) { gathered[entry] = values; });
    return {reinterpret_cast<const double*>(gathered), Width};
  }

  void factor_group(const GroupMatrices<Width>& matrices, const Group<Width>& group) {
    const bool in_place = is_whole_group(group);
    Rows rows(*plan_, *schedule_,
              factors_of(in_place ? static_cast<int>(group.block(0)) / Width : groups_), work());
    const Sizes<Width> doubts = rows.factor(matrices, FactorCheck::kMostLooseGrowth);
    std::optional<std::array<Measures, Width>> measures;
    for (int lane = 0; lane < group.blocks(); ++lane) {
      int& status = statuses_.data()[group.block(lane)];
      status = block_status::kFactored;
      if (!doubts.exceeded(lane)) continue;
      if (!measures) measures = rows.measure(matrices);
      status = kCheck.judge((*measures)[lane], plan_->order.data(), plan_->size());
    }
    if (!in_place) deal_out(group);
  }

  // Copies each block's factors from the workspace into its own lane. A surplus lane has the last
  // block's address, so the lanes are written from last to first.
  void deal_out(const Group<Width>& group) const {
    std::array<double*, Width> targets{};
    for (int lane = 0; lane < Width; ++lane) {
      const auto block = static_cast<int>(group.block(lane));
      targets[lane] = reinterpret_cast<double*>(factors_of(block / Width)) + block % Width;
    }
    const auto* fresh = reinterpret_cast<const double*>(factors_of(groups_));
    for (std::int64_t k = 0, end = plan_->factor_entries() * Width; k < end; k += Width) {
#pragma GCC unroll 8
      for (int lane = Width - 1; lane >= 0; --lane) targets[lane][k] = fresh[k + lane];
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
    const int* pivot_of = schedule_->pivot_of;
    const auto side_of = [&](int lane) { return sides + shape.at(group.block(lane), 0); };
    Transpose<Width>::rows_to_lanes(shape.n, side_of,
                                    [&](int i, const Lanes& b) { x[pivot_of[i]] = b; });
    Rows(*plan_, *schedule_, factors_of(index), x).solve();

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

  int groups_;
  Tables<RowSchedule> schedule_;
  AlignedRuns factors_;   // of each group, and then the workspace in which a list is factored
  AlignedRuns gathered_;  // a group's values, side by side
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
