// Computes the measures of factors/factor_check.hpp for a block that a thread block holds in its
// workspace. Each measure takes a pass of sums along rows or columns; see sparse_sums.hpp. Rows and
// columns are numbered by their pivots' *ranks*, which count the head's pivots first and then the
// tail's; see symbolic/head_tail.hpp.
//
// Memory: the use of shared memory limits how many thread blocks run at once. The passes therefore
//         reuse the memory of the border (the vectors y and w), which is needed only during the
//         elimination. Values that must outlast the elimination are kept in the threads' local
//         memory.
#pragma once

#include "batched/cuda/head_tail/tables.cuh"
#include "batched/cuda/idioms.cuh"
#include "factors/cuda/measures.cuh"
#include "factors/cuda/reciprocal.cuh"
#include "factors/cuda/short_double.cuh"
#include "factors/factor_check.hpp"

namespace sungpu::cuda {

template <class Index, int Threads, int Batch>
class HeadTailCheck {
 public:
  // What a thread keeps during the elimination for each of its rows. A thread owns the rows
  // threadIdx.x, threadIdx.x + Threads, and so on.
  struct alignas(16) OwnRow {
    ShortPair h;  // the row's size h, and its plain size
    ShortDouble c, diagonal;
  };
  using OwnRows = OwnRow[PackedTerm::kMostUnknowns / Threads];

  __device__ HeadTailCheck(const HeadTailTables<Index>& tables, const Workspace<Index>& workspace)
      : tables_(tables),
        values_(workspace),
        work_(workspace.from(tables.workspace.border)),
        border_(reinterpret_cast<symbolic::BorderEntry*>(work_)) {}

  // Starts to load the table of some sums.
  __device__ static auto open(const SparseSums& sums) {
    return in_batches<Batch>(0, sums.steps, 1, [&sums](int step) {
      Step own;
#pragma unroll
      for (int q = 0; q < SparseSums::kQuads; ++q) {
        own.quads[q] = __ldca(sums.terms + (step * SparseSums::kQuads + q) * Threads + threadIdx.x);
      }
      own.end = {__ldca(&sums.ends[step * Threads + threadIdx.x].bits)};
      return own;
    });
  }

  // Measures the block before the elimination, and stores each pivot's initial y, plain y and w in
  // the workspace; see factors/factor_check.hpp. The function ends with a barrier.
  template <class Opened>
  __device__ void measure_block(Opened& columns_of_a, Opened& rows_of_a, OwnRows& own_rows) {
    auto* c = reinterpret_cast<ShortDouble*>(work_);
    auto* h = reinterpret_cast<ShortPair*>(work_ + tables_.n);
    compute_sums<false>(
        columns_of_a,
        [](Term) {
          return double2{1, 0};
        },
        [&](int j, double2 s) {
          measures_.note_size(s.x);
          c[j] = ShortDouble(reciprocal(s.x));
        });
    compute_sums(rows_of_a, with_plain(c), [&](int i, double2 sum) { h[i] = ShortPair(sum); });

    for_each_own_row(own_rows, [&](int i, OwnRow& row) {
      row = {h[i], c[i], ShortDouble(diagonal(i))};
    });
    for_each_own_row(own_rows, [&](int i, const OwnRow& row) {
      measures_.note_size(row.h.value().x);
      border_[i] = {row.h.value().x, row.h.value().y, reciprocal(row.c.value())};
    });
  }

  // Starts to load this thread's rows, which the cache has lost during the elimination.
  __device__ auto open_own_rows(const OwnRows& own_rows) const {
    return in_batches<(Batch > 2 ? 3 : 1)>(
        threadIdx.x, tables_.n, Threads, [&own_rows](unsigned i) { return own_rows[i / Threads]; });
  }

  // Returns the block's status. It must be called after the elimination, but before the pivots are
  // inverted. Afterwards the caller may overwrite the workspace from `workspace.border` on.
  template <class Opened>
  __device__ int judge_factors(Opened& rows, OwnRows& own_rows, FactorCheck check) {
    Measures bounds;
    int k = threadIdx.x;
    rows.for_each([&](const OwnRow& row) {
      const double inverse = inverse_size(k);
      const auto [y, plain_y, w] = border_[k];
      const double2 h = row.h.value();
      measures_.note_pivot(inverse, row.diagonal.value(), check.fill_may_pivot);
      measures_.condition += Measures::kept(y * inverse * w);
      bounds.bound_growth(y * reciprocal(h.x), plain_y * reciprocal(h.y), y * inverse * w);
      k += Threads;
    });
    return cuda::judge_factors<Threads>(
        measures_, bounds, [&] { measure_growth(own_rows); },
        [&](const Measures& m) { return check.judge(m, tables_.order, tables_.n); });
  }

 private:
  using Term = SumWord<Index>;

  struct Step {
    uint4 quads[SparseSums::kQuads];
    SumEnd end;
  };

  __device__ void measure_growth(OwnRows& own_rows) {
    auto* c = reinterpret_cast<ShortDouble*>(work_);
    auto* upper = reinterpret_cast<ShortPair*>(work_ + tables_.n);  // |D^-1| |D + U| times c and e
    for_each_own_row(own_rows, [&](int j, const OwnRow& row) { c[j] = row.c; });
    compute_sums(open(tables_.rows_of_u), with_plain(c), [&](int k, double2 sum) {
      upper[k] = ShortPair({sum.x * inverse_size(k), sum.y * inverse_size(k)});
    });

    auto* g = reinterpret_cast<ShortPair*>(work_);
    compute_sums(
        open(tables_.rows_of_l), [&](Term term) { return term.weight_in(upper).value(); },
        [&](int i, double2 sum) { g[i] = ShortPair(sum); });
    for_each_own_row(own_rows, [&](int i, const OwnRow& row) {
      const double2 h = row.h.value();
      measures_.note_growth(g[i].value().x * reciprocal(h.x), g[i].value().y * reciprocal(h.y));
    });
  }

  __device__ double diagonal(int rank) const {
    return values_.from(tables_.workspace.diagonal)[rank];
  }
  __device__ double inverse_size(int rank) const { return fabs(reciprocal(diagonal(rank))); }

  __device__ static auto with_plain(const ShortDouble* c) {
    return [c](Term term) { return double2{term.weight_in(c).value(), 1}; };
  }

  template <class Visit>
  __device__ void for_each_own_row(OwnRows& own_rows, const Visit& visit) const {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < tables_.n; i += Threads) visit(i, own_rows[i / Threads]);
    __syncthreads();
  }

  // Computes weighted sums of absolute values along the rows or columns that `sums` lists.
  // weights_of(term) returns two weights for each value, so each sum has two results. One lane
  // calls finish(index of the sum, pair of results) for each sum. The second result is valid only
  // if BothResults is true.
  template <bool BothResults = true, class Opened, class Weights, class Finish>
  __device__ void compute_sums(Opened&& sums, const Weights& weights_of,
                               const Finish& finish) const {
    double2 sum{};
    sums.for_each([&](const Step& step) {
      const auto add = [&](Term term) {
        const double size = fabs(term.value_in(values_));
        const double2 weights = weights_of(term);
        sum = {fma(size, weights.x, sum.x), fma(size, weights.y, sum.y)};
      };
#pragma unroll
      for (const uint4& quad : step.quads)
        add({quad.x}), add({quad.y}), add({quad.z}), add({quad.w});
      if (step.end.continues()) return;
#pragma unroll 1
      for (unsigned distance = step.end.lanes() / 2; distance > 0; distance /= 2) {
        sum.x += __shfl_xor_sync(kWholeWarp, sum.x, distance);
        if constexpr (BothResults) sum.y += __shfl_xor_sync(kWholeWarp, sum.y, distance);
      }
      if (step.end.finishes()) finish(step.end.sum(), sum);
      sum = {};
    });
    __syncthreads();
  }

  const HeadTailTables<Index>& tables_;
  Workspace<Index> values_;
  double* work_;
  symbolic::BorderEntry* border_;
  Measures measures_;  // what this thread has measured
};

}  // namespace sungpu::cuda
