// Factor and solve for one group of blocks, with a SIMD lane for each block.
// Layout: the plan's, with every value widened to the group's lanes.
// Tail:   lanes past the last block repeat it, so that they raise no floating-point exception of
//         their own, and store no solution.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "analysis/plan.hpp"
#include "batch_shape.hpp"
#include "block_health.hpp"
#include "cpu/schedule.hpp"
#include "pattern.hpp"

namespace sungpu::cpu {

// The compiler's own vector type: it takes on the instruction set of the function that it is
// inlined into, which lets one source serve all that are chosen at run time.
template <int Width>
struct Simd {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias
  typedef double Type __attribute__((vector_size(Width * sizeof(double))));
};

// Where a group's arrays are.
struct Group {
  std::int64_t first_block;
  int blocks;  // at most the width
  double* factors;
  double* work;  // n wide values
};

template <int Width>
class GroupKernels {
 public:
  GroupKernels(const analysis::Plan& plan, const Group& group)
      : plan_(plan),
        blocks_(group.blocks),
        factors_(reinterpret_cast<Lanes*>(group.factors)),
        work_(reinterpret_cast<Lanes*>(group.work)) {
    for (int lane = 0; lane < Width; ++lane) {
      block_[lane] = group.first_block + std::min(lane, blocks_ - 1);
    }
  }

  // NOLINTBEGIN(readability-non-const-parameter): it misses stores at dependent indices

  // Left-looking: each line is spread over the work vector, takes its updates, and is stored.
  void factor(const MatrixView& a, const Schedule& lower_schedule, const Schedule& upper_schedule,
              PivotTest test, int* verdicts) {
    std::array<int, Width> result{};
    assemble(a);
    flag_non_finite(result, verdict::kNotFinite);

    for (int j = 0; j < plan_.size(); ++j) {
      Diagonal diagonal{factors_[j], Lanes{}};
      update_line(j, plan_.lower, plan_.upper(), lower_schedule, &diagonal);
      if (!plan_.symmetric()) update_line(j, plan_.upper(), plan_.lower, upper_schedule, nullptr);
      for (int lane = 0; lane < Width; ++lane) {
        if (!test.accepts(diagonal.pivot[lane], factors_[j][lane], diagonal.subtracted[lane]) &&
            result[lane] == verdict::kFactored) {
          result[lane] = verdict::bad_pivot(plan_.order[j]);
        }
      }
      factors_[j] = 1 / diagonal.pivot;
    }

    flag_non_finite(result,
                    verdict::bad_pivot(plan_.order.back()));  // an overflow need not reach a pivot
    for (int lane = 0; lane < Width; ++lane) verdicts[block_[lane]] = result[lane];
  }

  void solve(BatchShape shape, const int* verdicts, const double* b, double* x) {
    for (int k = 0; k < plan_.size(); ++k) {
      gather(work_[k], [&](std::int64_t block) { return b[shape.at(block, plan_.order[k])]; });
    }
    for (int s = 0; s < plan_.supernodes(); ++s) forward(s);
    for (int s = plan_.supernodes() - 1; s >= 0; --s) backward(s);
    for (int lane = 0; lane < blocks_; ++lane) {
      const int block_verdict = verdicts[block_[lane]];
      for (int k = 0; k < plan_.size(); ++k) {
        deliver(block_verdict, work_[k][lane], x + shape.at(block_[lane], plan_.order[k]));
      }
    }
  }

  // NOLINTEND(readability-non-const-parameter)

 private:
  using Lanes = typename Simd<Width>::Type;
  using Triangle = analysis::Triangle;

  struct Diagonal {
    Lanes pivot, subtracted;
  };

  Lanes* line_end(const Triangle& triangle, int k) const {
    return factors_ + triangle.value_start[k + 1];
  }

  // Wide values pass by reference throughout: by value, their convention depends on the instruction
  // set.
  template <class Read>
  void gather(Lanes& lanes, const Read& read) const {
    gather(lanes, read, std::make_index_sequence<Width>());
  }
  template <class Read, std::size_t... Lane>
  void gather(Lanes& lanes, const Read& read, std::index_sequence<Lane...> /*all*/) const {
    lanes = Lanes{read(block_[Lane])...};
  }

  void assemble(const MatrixView& a) {
    if (plan_.symmetric() || plan_.factor_entries() > a.pattern.entries()) {
      std::fill_n(factors_, plan_.factor_entries(), Lanes{});
    }
    for (int entry = 0; entry < a.pattern.entries(); ++entry) {
      if (plan_.entry_position[entry] == analysis::Plan::kNowhere) continue;
      Lanes sum = Lanes{} + (a.pattern.stored(entry) ? 0 : a.implicit_diagonal);
      for (int k = a.pattern.slot_start[entry]; k < a.pattern.slot_start[entry + 1]; ++k) {
        Lanes value;
        gather(value, [&](std::int64_t block) { return a.block_values(block)[a.pattern.slot[k]]; });
        sum += value;
      }
      factors_[plan_.entry_position[entry]] = a.scale * sum;
    }
    for (int k = 0; k < plan_.size(); ++k) factors_[k] += a.shift;
  }

  void flag_non_finite(std::array<int, Width>& result, int as) const {
    decltype(Lanes{} != Lanes{}) bad{};
    for (std::int64_t k = 0; k < plan_.factor_entries(); ++k) bad |= factors_[k] * 0 != 0;
    for (int lane = 0; lane < Width; ++lane) {
      if (bad[lane] != 0 && result[lane] == verdict::kFactored) result[lane] = as;
    }
  }

  // Subtracts the last `tail` entries of lines first..end of a supernode, times multiplier(k), from
  // the work vector. Taking four lines at a time saves three quarters of its loads and stores.
  template <class Multiplier>
  void subtract_tails(const Triangle& triangle, int first, int end, int tail,
                      const Multiplier& multiplier) {
    const int* index = triangle.line(first).end() - tail;
    const auto line = [&](int k) { return line_end(triangle, k) - tail; };
    int k = first;
    for (; k + 4 <= end; k += 4) {
      Lanes m0, m1, m2, m3;
      multiplier(k, m0), multiplier(k + 1, m1), multiplier(k + 2, m2), multiplier(k + 3, m3);
      const Lanes *l0 = line(k), *l1 = line(k + 1), *l2 = line(k + 2), *l3 = line(k + 3);
      for (int t = 0; t < tail; ++t) {
        Lanes& target = work_[index[t]];
        target = target - l0[t] * m0 - l1[t] * m1 - l2[t] * m2 - l3[t] * m3;
      }
    }
    for (; k < end; ++k) {
      Lanes m;
      multiplier(k, m);
      const Lanes* l = line(k);
      for (int t = 0; t < tail; ++t) work_[index[t]] -= l[t] * m;
    }
  }

  void update_line(int j, const Triangle& parallel, const Triangle& crossing,
                   const Schedule& schedule, Diagonal* diagonal) {
    const analysis::Indices indices = parallel.line(j);
    Lanes* values = factors_ + parallel.value_start[j];
    for (int t = 0; t < indices.size(); ++t) work_[indices.first[t]] = values[t];

    for (std::int64_t u = schedule.start[j]; u < schedule.start[j + 1]; ++u) {
      const Update& update = schedule.updates[u];
      const bool reaches_pivot = diagonal != nullptr && update.reaches_pivot;
      subtract_tails(
          parallel, update.first, update.end, update.tail, [&](int k, Lanes& multiplier) {
            multiplier = line_end(crossing, k)[-update.multiplier_from_end] * factors_[k];
            if (!reaches_pivot) return;
            const Lanes term = line_end(parallel, k)[-update.tail - 1] * multiplier;
            diagonal->pivot -= term;
            diagonal->subtracted += term < 0 ? -term : term;
          });
    }
    for (int t = 0; t < indices.size(); ++t) values[t] = work_[indices.first[t]];
  }

  // The supernode's part of (I + L D^-1) w = b: its dense triangle, then the rectangle under it.
  void forward(int supernode) {
    const int first = plan_.supernode_start[supernode];
    const int end = plan_.supernode_start[supernode + 1];
    const auto known = [&](int k, Lanes& value) { value = work_[k] * factors_[k]; };
    for (int k = first; k + 1 < end; ++k) {
      Lanes value;
      known(k, value);
      const Lanes* column = factors_ + plan_.lower.value_start[k];
      for (int i = k + 1; i < end; ++i) work_[i] -= column[i - k - 1] * value;
    }
    subtract_tails(plan_.lower, first, end, plan_.lower.line(end - 1).size(), known);
  }

  // The supernode's part of (D + U) x = w. Rows are read backwards, so that memory sees one stream.
  void backward(int supernode) {
    const int first = plan_.supernode_start[supernode];
    const int end = plan_.supernode_start[supernode + 1];
    const analysis::Indices outside = plan_.upper().line(end - 1);
    for (int k = end - 1; k >= first; --k) {
      const Lanes* entry = line_end(plan_.upper(), k);
      Lanes sum = work_[k];
      for (const int* j = outside.end(); j != outside.begin();) sum -= *--entry * work_[*--j];
      for (int j = end - 1; j > k; --j) sum -= *--entry * work_[j];
      work_[k] = sum * factors_[k];
    }
  }

  const analysis::Plan& plan_;
  int blocks_;
  std::array<std::int64_t, Width> block_{};
  Lanes* factors_;
  Lanes* work_;
};

}  // namespace sungpu::cpu
