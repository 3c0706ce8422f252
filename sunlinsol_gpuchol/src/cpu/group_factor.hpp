// The factorisation of one group of blocks, in double precision.
#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "analysis/plan.hpp"
#include "block_health.hpp"
#include "cpu/lanes.hpp"
#include "cpu/schedule.hpp"
#include "pattern.hpp"

namespace sungpu::cpu {

template <int Width>
class GroupFactor {
 public:
  using Lanes = typename Group<Width>::Lanes;

  // `work` holds n wide values.
  GroupFactor(const analysis::Plan& plan, const Group<Width>& group, Lanes* factors, Lanes* work)
      : plan_(plan), group_(group), factors_(factors), work_(work) {}

  // Left-looking: each line is spread over the work vector, takes its updates, and is stored.
  // NOLINTNEXTLINE(readability-non-const-parameter): it misses stores at dependent indices
  void run(const MatrixView& a, const Script& script, PivotTest test, int* verdicts) {
    std::array<int, Width> result{};
    assemble(a, script);

    for (int j = 0; j < plan_.size(); ++j) {
      Diagonal diagonal{factors_[j], Lanes{}};
      update_line(j, plan_.lower, plan_.upper(), script.lower, &diagonal);
      if (!plan_.symmetric()) update_line(j, plan_.upper(), plan_.lower, script.upper, nullptr);
      for (int lane = 0; lane < Width; ++lane) {
        if (!test.accepts(diagonal.pivot[lane], factors_[j][lane], diagonal.subtracted[lane]) &&
            result[lane] == verdict::kFactored) {
          result[lane] = verdict::bad_pivot(plan_.order[j]);
        }
      }
      factors_[j] = 1 / diagonal.pivot;
    }

    for (int lane = 0; lane < group_.blocks(); ++lane) {
      // An overflow need not reach a pivot.
      if (result[lane] == verdict::kFactored && sizes_.exceeded(lane)) {
        result[lane] = verdict::bad_pivot(plan_.order.back());
      }
      const std::int64_t block = group_.block(lane);
      const bool spoilt = result[lane] != verdict::kFactored && !is_finite(a, block);
      verdicts[block] = spoilt ? verdict::kNotFinite : result[lane];
    }
  }

 private:
  using Triangle = analysis::Triangle;

  struct Diagonal {
    Lanes pivot, subtracted;
  };

  Lanes* line_end(const Triangle& triangle, int k) const {
    return factors_ + triangle.value_start[k + 1];
  }

  // In the order of the slots, so that each block is one stream from memory.
  void assemble(const MatrixView& a, const Script& script) {
    std::fill_n(factors_, plan_.factor_entries(), Lanes{});
    const double scale = a.scale;
    const std::int64_t* position = script.slot_position.data();
    const Group<Width> group = group_;
    const MatrixView copy = a;
    for (int slot = 0; slot < copy.pattern.slots; ++slot) {
      if (position[slot] == analysis::Plan::kNowhere) continue;
      Lanes value;
      group.gather(value, [&](std::int64_t block) { return copy.block_values(block)[slot]; });
      factors_[position[slot]] += scale * value;
    }
    for (int k = 0; k < plan_.size(); ++k) {
      const bool stored = a.pattern.stored(a.pattern.diagonal[plan_.order[k]]);
      factors_[k] += stored ? a.shift : scale * a.implicit_diagonal + a.shift;
    }
  }

  // A value that is not finite stays so in the factors, so only a block that has failed is asked.
  bool is_finite(const MatrixView& a, std::int64_t block) const {
    for (int entry = 0; entry < a.pattern.entries(); ++entry) {
      const std::int64_t position = plan_.entry_position[entry];
      if (position == analysis::Plan::kNowhere) continue;
      if (!std::isfinite(a.shifted(block, entry, position < plan_.size()))) return false;
    }
    return true;
  }

  // Subtracts from the work vector the tails of `Count` lines of an update, from line `first` on.
  // Taking several at a time saves most of its loads and stores.
  template <int Count>
  void subtract_lines(int first, const Update& update, const Triangle& parallel,
                      const Triangle& crossing, Diagonal* diagonal) {
    Lanes multiplier[Count];   // NOLINT(modernize-avoid-c-arrays): std::array drops the attribute
    const Lanes* tail[Count];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 4
    for (int c = 0; c < Count; ++c) {
      const int k = first + c;
      multiplier[c] = line_end(crossing, k)[-update.multiplier_from_end] * factors_[k];
      tail[c] = line_end(parallel, k) - update.tail;
      if (diagonal == nullptr || !update.reaches_pivot) continue;
      const Lanes term = tail[c][-1] * multiplier[c];
      diagonal->pivot -= term;
      Sizes<Width>::add_size(diagonal->subtracted, term);
    }
    const int* index = parallel.index.data() + update.first_index;
    Lanes* work = work_;
    const std::int64_t length = update.tail;
#pragma GCC unroll 2
    for (std::int64_t t = 0; t < length; ++t) {
      Lanes& target = work[index[t]];
      Lanes sum = target;
#pragma GCC unroll 4
      for (int c = 0; c < Count; ++c) sum -= tail[c][t] * multiplier[c];
      target = sum;
    }
  }

  void update_line(int j, const Triangle& parallel, const Triangle& crossing,
                   const Schedule& schedule, Diagonal* diagonal) {
    const analysis::Indices indices = parallel.line(j);
    Lanes* values = factors_ + parallel.value_start[j];
    for (int t = 0; t < indices.size(); ++t) work_[indices.first[t]] = values[t];

    for (std::int64_t u = schedule.start[j]; u < schedule.start[j + 1]; ++u) {
      const Update& update = schedule.updates[u];
      int k = update.first;
      for (; k + 4 <= update.end; k += 4)
        subtract_lines<4>(k, update, parallel, crossing, diagonal);
      for (; k < update.end; ++k) subtract_lines<1>(k, update, parallel, crossing, diagonal);
    }
    for (int t = 0; t < indices.size(); ++t) {
      sizes_.bound(values[t] = work_[indices.first[t]], DBL_MAX);
    }
  }

  Sizes<Width> sizes_;
  const analysis::Plan& plan_;
  const Group<Width>& group_;
  Lanes* factors_;
  Lanes* work_;
};

}  // namespace sungpu::cpu
