#include "factors/cuda/stored_check.hpp"

#include <utility>

#include "factors/column_sizes.hpp"
#include "factors/cuda/measures.cuh"
#include "factors/cuda/row_kernels.cuh"
#include "factors/cuda/row_measures.cuh"
#include "factors/cuda/triangle_view.cuh"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kThreads = 256;

// Many threads add to the growth of one row, which is g_i / h_i in factors/factor_check.hpp. Each
// contribution is rounded down to a whole multiple of kTallyUnit and added as an integer, so that
// the sum does not depend on the threads' order. The rounding lowers the sum of 65,536
// contributions by less than 1. A contribution far above the largest acceptable growth is clamped,
// so that the sum cannot overflow.
using Tally = unsigned long long;
constexpr double kTallyUnit = 0x1p-16;

__device__ void add_term(Tally& tally, double term) {
  const auto units =
      static_cast<Tally>(fmin(term, 2.0 * FactorCheck::kMostLooseGrowth) / kTallyUnit);
  if (units > 0) atomicAdd(&tally, units);
}

// The measures of one pivot's row and column. factors/factor_check.hpp defines the symbols.
struct Pivot {
  double c;
  double inverse_h, inverse_plain_h;
  Tally growth, plain_growth;
};

struct PlanView {
  const int* pivot_of;
  TriangleView lower, upper;
};

struct Batch {
  __device__ Pivot* pivots_of(std::int64_t block) const { return pivots + block * a.pattern.n; }
  __device__ const double* factors_of(std::int64_t block) const {
    return factors + block * factor_entries;
  }

  // The threads of run_on_rows() call this. Most warps lie within one block, and then save the
  // atomics of all but one lane, which would take longer than the rest of the check.
  __device__ void note(Row row, const Measures& m) const {
    const int first = row.i - static_cast<int>(threadIdx.x % kWarp), n = a.pattern.n;
    first >= 0 && first + kWarp <= n ? maxima[row.block].note_as_warp(m, n)
                                     : maxima[row.block].note(m, n);
  }

  MatrixView a;
  PlanView plan;
  const double* factors;
  std::int64_t factor_entries;
  Pivot* pivots;  // not used for Cholesky
  Maxima* maxima;
};

struct MeasureColumns {
  __device__ void operator()(Row column) const {
    const double size = columns.size(batch.a, column.block, column.i);
    batch.pivots_of(column.block)[batch.plan.pivot_of[column.i]] = {1 / size};
    Measures m;
    m.note_size(size);
    batch.note(column, m);
  }

  Batch batch;
  pivoting::Columns columns;
};

// Takes the measures of each row of the matrix, with one thread for each row. For Cholesky, this is
// the only kernel that takes measures, so the thread of row i also tests the sign of pivot i.
struct MeasureRows {
  __device__ void operator()(Row row) const {
    Pivot* pivots = check.cholesky ? nullptr : batch.pivots_of(row.block);
    RowSums sums;
    row.for_each_entry(batch.a, [&](int j, double value) {
      sums.add(value, check.cholesky ? 0 : pivots[batch.plan.pivot_of[j]].c, j == row.i);
    });
    const int k = check.cholesky ? row.i : batch.plan.pivot_of[row.i];
    batch.note(row, sums.measures(check, k, batch.factors_of(row.block)[k]));
    if (check.cholesky) return;
    pivots[k].inverse_h = 1 / sums.h;
    pivots[k].inverse_plain_h = 1 / sums.plain_h;
  }

  Batch batch;
  FactorCheck check;
};

// Lanes:   a group of `lanes` lanes takes one pivot of one block. The group sums the pivot's row of
//          U, and adds a term to the growth of each row in the pivot's column of L.
// Surplus: a group beyond the last pivot of the batch repeats that pivot's work, because the
//          shuffles need the whole warp. Such a group adds nothing to the growth.
__global__ void __launch_bounds__(kThreads)
    tally_growth(const __grid_constant__ Batch batch, std::int64_t all_pivots, int lanes) {
  const std::int64_t item = (std::int64_t{blockIdx.x} * kThreads + threadIdx.x) / lanes;
  const std::int64_t block = min(item, all_pivots - 1) / batch.a.pattern.n;
  const auto k = static_cast<int>(min(item, all_pivots - 1) % batch.a.pattern.n);
  const double* factors = batch.factors_of(block);
  Pivot* pivots = batch.pivots_of(block);
  const auto for_each_in = [&](const TriangleView& triangle, const auto& visit) {
    for (int t = threadIdx.x % lanes; t < triangle.length(k); t += lanes) {
      visit(pivots[triangle.indices(k)[t]], fabs(factors[triangle.value_start[k] + t]));
    }
  };

  double sum = 0, plain_sum = 0;
  for_each_in(batch.plan.upper, [&](const Pivot& column, double size) {
    sum += size * column.c;
    plain_sum += size;
  });
  const double inverse = fabs(factors[k]);
  sum = pivots[k].c + sum_over_lanes(sum, lanes) * inverse;
  plain_sum = 1 + sum_over_lanes(plain_sum, lanes) * inverse;
  if (item >= all_pivots) return;

  const auto add_to = [&](Pivot& row, double size) {
    add_term(row.growth, size * sum * row.inverse_h);
    add_term(row.plain_growth, size * plain_sum * row.inverse_plain_h);
  };
  for_each_in(batch.plan.lower, add_to);
  if (threadIdx.x % lanes == 0) add_to(pivots[k], 1 / inverse);
}

struct CollectGrowth {
  __device__ void operator()(Row row) const {
    const Pivot& pivot = batch.pivots_of(row.block)[row.i];
    Measures m;
    m.note_growth(pivot.growth * kTallyUnit, pivot.plain_growth * kTallyUnit);
    batch.note(row, m);
  }

  Batch batch;
};

// Thread: one block, whose status it derives from `maxima` and writes to `report`.
__global__ void __launch_bounds__(kThreads)
    judge_blocks(const Maxima* maxima, const int* order, BatchShape shape, FactorCheck check,
                 Report report) {
  const std::int64_t block = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (block >= shape.blocks) return;
  report_status(report, block, maxima[block].status(check, order, shape.n));
}

class CheckedKernels final : public FactorKernels {
 public:
  CheckedKernels(std::unique_ptr<FactorKernels> unchecked, const symbolic::Plan& plan,
                 const Structure& structure)
      : unchecked_(std::move(unchecked)),
        plan_(plan),
        structure_(structure),
        order_(constant_array<int>(structure.executor(), {structure.pattern().serial, plan.serial},
                                   [&] { return plan.order; })),
        maxima_(structure.executor(), structure.shape().blocks) {}

  void reserve(FactorCheck check) override {
    if (check.cholesky || pivots_.size() > 0) return;
    columns_ = pivoting::columns_of(structure_);
    tables_ = plan_tables<PlanView>(plan_, structure_, [&](PlanView& view, TableUpload& upload) {
      upload.add(view.pivot_of, symbolic::inverse(plan_.order));
      view.lower.build(plan_.lower, upload);
      view.upper.build(plan_.general_upper, upload);
    });
    pivots_ = Buffer<Pivot>(structure_.executor(), structure_.shape().length());
  }

  void factor(const MatrixView& a, FactorCheck check, double* factors, Report report) override {
    unchecked_->factor(a, check, factors, report);
    reserve(check);
    const Executor& executor = *structure_.executor();
    const BatchShape shape = structure_.shape();
    Batch batch{a, *tables_, factors, plan_.factor_entries(), pivots_.data(), maxima_.data()};
    if (plan_.symmetric()) batch.plan.upper = batch.plan.lower;

    maxima_.zero();
    if (!check.cholesky) cuda::for_each_row(executor, shape, MeasureColumns{batch, *columns_});
    cuda::for_each_row(executor, shape, MeasureRows{batch, check});
    if (!check.cholesky) {
      const int lanes = lanes_for_each_pivot();
      launch(executor, {ceil_div<std::int64_t>(shape.length() * lanes, kThreads), kThreads},
             tally_growth, batch, shape.length(), lanes);
      cuda::for_each_row(executor, shape, CollectGrowth{batch});
    }
    launch(executor, {ceil_div<std::int64_t>(shape.blocks, kThreads), kThreads}, judge_blocks,
           maxima_.data(), order_.data(), shape, check, report);
  }

  std::size_t bytes() const override {
    return unchecked_->bytes() + order_.bytes() + maxima_.bytes() + columns_.bytes() +
           tables_.bytes() + pivots_.bytes();
  }

 private:
  int lanes_for_each_pivot() const {
    int lanes = 1;
    while (lanes < kWarp && 2 * lanes < plan_.mean_column()) lanes *= 2;
    return lanes;
  }

  std::unique_ptr<FactorKernels> unchecked_;
  const symbolic::Plan& plan_;
  const Structure& structure_;
  Buffer<int> order_;
  Buffer<Maxima> maxima_;

  // The remaining members stay empty for Cholesky, which does not need them.
  Tables<pivoting::Columns> columns_;
  Tables<PlanView> tables_;
  Buffer<Pivot> pivots_;
};

}  // namespace

std::unique_ptr<FactorKernels> with_stored_check(std::unique_ptr<FactorKernels> unchecked,
                                                 const symbolic::Plan& plan,
                                                 const Structure& structure) {
  return std::make_unique<CheckedKernels>(std::move(unchecked), plan, structure);
}

}  // namespace sungpu::cuda
