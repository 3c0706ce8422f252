// Factors one group of blocks in double precision, with one SIMD lane for each block.
#pragma once

#include <algorithm>
#include <cstdint>

#include "batched/cpu/schedule.hpp"
#include "core/cpu/lanes.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

template <int Width>
class GroupFactor {
 public:
  using Lanes = typename Group<Width>::Lanes;

  // `work` must have space for one SIMD vector for each unknown of a block.
  GroupFactor(const symbolic::Plan& plan, const Group<Width>& group, Lanes* factors, Lanes* work)
      : plan_(plan), group_(group), factors_(factors), work_(work) {}

  // Copies each block of the group into the array of its factors, in the layout of
  // symbolic/plan.hpp, and applies the matrix's `scale` and diagonal `shift`. The values are read
  // in the order in which the caller stores them, so that each block is read sequentially.
  void assemble(const MatrixView& a, const FactorSchedule& schedule) {
    std::fill_n(factors_, plan_.factor_entries(), Lanes{});
    const double scale = a.scale;
    const std::int64_t* position = schedule.slot_position.data();
    const Group<Width> group = group_;
    const MatrixView copy = a;
    for (int slot = 0; slot < copy.pattern.slots; ++slot) {
      if (position[slot] == symbolic::Plan::kNowhere) continue;
      Lanes value;
      group.gather(value, [&](std::int64_t block) { return copy.block_values(block)[slot]; });
      factors_[position[slot]] += scale * value;
    }
    for (int k = 0; k < plan_.size(); ++k) {
      const bool stored = a.pattern.stored(a.pattern.diagonal[plan_.order[k]]);
      factors_[k] += stored ? a.shift : scale * a.implicit_diagonal + a.shift;
    }
  }

  // Factors the blocks in place, by left-looking elimination. Each column of L, and each row of U,
  // is scattered into the work vector, receives its updates there, and is gathered back.
  void eliminate(const FactorSchedule& schedule) {
    for (int j = 0; j < plan_.size(); ++j) {
      Lanes pivot = factors_[j];
      apply_updates(j, plan_.lower, plan_.upper(), schedule.lower, &pivot);
      if (!plan_.symmetric()) apply_updates(j, plan_.upper(), plan_.lower, schedule.upper, nullptr);
      factors_[j] = 1 / pivot;
    }
  }

 private:
  using Triangle = symbolic::Triangle;

  Lanes* values_end(const Triangle& triangle, int k) const {
    return factors_ + triangle.value_start[k + 1];
  }

  // Subtracts from the work vector the contributions of `Count` consecutive pivots of `update`,
  // starting at pivot `first`. Taking several pivots at a time saves most of the loads and stores
  // of that vector. schedule.hpp defines the `parallel` and the `crossing` triangle.
  template <int Count>
  void subtract_pivots(int first, const Update& update, const Triangle& parallel,
                       const Triangle& crossing, Lanes* pivot) {
    Lanes multiplier[Count];     // NOLINT(modernize-avoid-c-arrays): std::array drops the attribute
    const Lanes* suffix[Count];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 4
    for (int c = 0; c < Count; ++c) {
      const int k = first + c;
      multiplier[c] = values_end(crossing, k)[-update.multiplier_from_end] * factors_[k];
      suffix[c] = values_end(parallel, k) - update.suffix;
      if (pivot != nullptr && update.reaches_pivot) *pivot -= suffix[c][-1] * multiplier[c];
    }
    const int* index = parallel.index.data() + update.first_index;
    Lanes* work = work_;
    const std::int64_t length = update.suffix;
#pragma GCC unroll 2
    for (std::int64_t t = 0; t < length; ++t) {
      Lanes& target = work[index[t]];
      Lanes sum = target;
#pragma GCC unroll 4
      for (int c = 0; c < Count; ++c) sum -= suffix[c][t] * multiplier[c];
      target = sum;
    }
  }

  void apply_updates(int j, const Triangle& parallel, const Triangle& crossing,
                     const TriangleSchedule& schedule, Lanes* pivot) {
    const symbolic::Indices indices = parallel.indices(j);
    Lanes* values = factors_ + parallel.value_start[j];
    for (int t = 0; t < indices.size(); ++t) work_[indices.first[t]] = values[t];

    for (std::int64_t u = schedule.start[j]; u < schedule.start[j + 1]; ++u) {
      const Update& update = schedule.updates[u];
      int k = update.first;
      for (; k + 4 <= update.end; k += 4) subtract_pivots<4>(k, update, parallel, crossing, pivot);
      for (; k < update.end; ++k) subtract_pivots<1>(k, update, parallel, crossing, pivot);
    }
    for (int t = 0; t < indices.size(); ++t) values[t] = work_[indices.first[t]];
  }

  const symbolic::Plan& plan_;
  const Group<Width>& group_;
  Lanes* factors_;
  Lanes* work_;
};

}  // namespace sungpu::cpu
