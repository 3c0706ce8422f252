// The forward and backward sweeps for one group of blocks. The arithmetic is in double precision,
// and the factors may be stored in single or double precision.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/batch_shape.hpp"
#include "core/cpu/lanes.hpp"
#include "factors/block_status.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

// The prefetch distance of each sweep, in bytes from the value that the sweep is reading.
struct Lookahead {
  std::ptrdiff_t forward, backward;
};

template <int Width, class Real>
class GroupSolve {
 public:
  using Lanes = typename Group<Width>::Lanes;
  using Stored = typename Simd<Real, Width>::Type;

  // `work` must have space for one SIMD vector for each unknown of a block.
  GroupSolve(const symbolic::Plan& plan, const Group<Width>& group, const Stored* factors,
             Lanes* work, Lookahead lookahead)
      : plan_(plan), group_(group), factors_(factors), work_(work), lookahead_(lookahead) {}

  // NOLINTNEXTLINE(readability-non-const-parameter): it misses stores at dependent indices
  void run(BatchShape shape, const int* statuses, const double* b, double* x) {
    const int n = plan_.size();
    for (int k = 0; k < n; ++k) {
      group_.gather(work_[k],
                    [&](std::int64_t block) { return b[shape.at(block, plan_.order[k])]; });
    }
    for_each_unit([&](int k, const Lanes& unit) { work_[k] *= unit; });
    for (int s = 0; s < plan_.supernodes(); ++s) forward(s);
    for (int s = plan_.supernodes() - 1; s >= 0; --s) backward(s);
    for_each_unit([&](int k, const Lanes& unit) { work_[k] /= unit; });
    for (int lane = 0; lane < group_.blocks(); ++lane) {
      const std::int64_t block = group_.block(lane);
      const int status = statuses[block];
      for (int k = 0; k < n; ++k) {
        deliver(status, work_[k][lane], x + shape.at(block, plan_.order[k]));
      }
    }
  }

 private:
  // Loads the value at `address`, and prefetches the memory that lies `lookahead` bytes from it.
  // The processor's own prefetcher is not enough, because it stops at each page boundary, and at
  // each change from one sweep to the next.
  static void load(Lanes& value, const Stored* address, std::ptrdiff_t lookahead) {
    if constexpr (Width >= 4) {
      const std::intptr_t ahead = reinterpret_cast<std::intptr_t>(address) + lookahead;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie outside the factors
      __builtin_prefetch(reinterpret_cast<const void*>(ahead), 0, 2);
    }
    Group<Width>::widen(value, *address);
  }

  template <class Visit>
  void for_each_unit(const Visit& visit) const {
    if constexpr (std::is_same_v<Real, float>) {
      for (int k = 0; k < plan_.size(); ++k) {
        Lanes unit;
        load(unit, factors_ + plan_.factor_entries() + k, lookahead_.forward);
        visit(k, unit);
      }
    }
  }

  // Performs the forward substitution (I + L D^-1) w = b for the columns of one supernode. Columns
  // are taken in pairs, which halves the number of stores.
  void forward(int supernode) {
    const int end = plan_.supernode_start[supernode + 1];
    const auto read = [&](Lanes& value, const Stored* address) {
      load(value, address, lookahead_.forward);
    };
    const auto known = [&](Lanes& value, int k) {
      read(value, factors_ + k);
      value *= work_[k];
    };
    Lanes w0, w1, l0, l1;
    int k = plan_.supernode_start[supernode];
    for (; k + 2 <= end; k += 2) {
      const Stored* first = factors_ + plan_.lower.value_start[k];
      const Stored* second = factors_ + plan_.lower.value_start[k + 1];
      known(w0, k);
      read(l0, first++);
      work_[k + 1] -= l0 * w0;
      known(w1, k + 1);
      for (const int i : plan_.lower.indices(k + 1)) {
        read(l0, first++), read(l1, second++);
        work_[i] = work_[i] - l0 * w0 - l1 * w1;
      }
    }
    if (k == end) return;
    const Stored* last = factors_ + plan_.lower.value_start[k];
    known(w0, k);
    for (const int i : plan_.lower.indices(k)) {
      read(l0, last++);
      work_[i] -= l0 * w0;
    }
  }

  // Performs the backward substitution (D + U) x = w for the rows of one supernode. Each row is
  // read backwards, so that the whole sweep moves through memory in one direction. Rows are taken
  // in pairs, so that the processor can work on two independent sums at once.
  void backward(int supernode) {
    const symbolic::Triangle& upper = plan_.upper();
    const int first = plan_.supernode_start[supernode];
    const auto subtract = [&](Lanes& sum, const Stored* address, const Lanes& unknown) {
      Lanes entry;
      load(entry, address, lookahead_.backward);
      sum -= entry * unknown;
    };
    const auto finish = [&](int k, const Lanes& sum) {
      Lanes inverse;
      Group<Width>::widen(inverse, factors_[k]);
      work_[k] = sum * inverse;
    };
    int k = plan_.supernode_start[supernode + 1] - 1;
    for (; k > first; k -= 2) {
      const symbolic::Indices columns = upper.indices(k);
      const Stored* row = factors_ + upper.value_start[k + 1];
      const Stored* above = factors_ + upper.value_start[k];
      Lanes sum = work_[k], sum_above = work_[k - 1];
      for (const int* j = columns.end(); j != columns.begin();) {
        const Lanes& unknown = work_[*--j];
        subtract(sum, --row, unknown), subtract(sum_above, --above, unknown);
      }
      finish(k, sum);
      subtract(sum_above, --above, work_[k]);
      finish(k - 1, sum_above);
    }
    if (k < first) return;
    const symbolic::Indices columns = upper.indices(k);
    const Stored* row = factors_ + upper.value_start[k + 1];
    Lanes sum = work_[k];
    for (const int* j = columns.end(); j != columns.begin();) subtract(sum, --row, work_[*--j]);
    finish(k, sum);
  }

  const symbolic::Plan& plan_;
  const Group<Width>& group_;
  const Stored* factors_;
  Lanes* work_;
  Lookahead lookahead_;
};

}  // namespace sungpu::cpu
