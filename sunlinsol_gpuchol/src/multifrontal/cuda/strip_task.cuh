// The part of a triangular solve that one warp performs for a *strip*, which is 32 rows of a front,
// with one lane for each row; see task_graph.hpp. The warp subtracts the contributions of the
// front's other strips one 32 x 32 square of the factors at a time, as other warps solve those
// strips. It starts to fetch each square before it waits for the matching unknowns.
//
// One strip's solution leads to the next one's by a store, a load, one square and one triangle. All
// other work, such as a backward strip's squares for the boundary, is done while a warp would wait.
#pragma once

#include "multifrontal/cuda/task_context.cuh"
#include "multifrontal/dense_steps.hpp"

namespace sungpu::cuda {

class StripTask {
 public:
  // `shift` is 0 for the forward sweep, which reads L. For the backward sweep, it is the offset
  // from L to U in the factors.
  __device__ StripTask(const TaskContext& context, std::int64_t shift)
      : context_(context),
        task_(context.task),
        trapezoid_{context.factors + task_.first_value + shift, task_.rows},
        row_(task_.strip * kStrip + lane()),
        is_pivot_(row_ < task_.pivots),
        scale_(is_pivot_ ? __ldg(context.factors + task_.first_pivot + row_) : 1) {}

  __device__ void forward() const {
    const Range rows = cut(task_.strip * kStrip, task_.rows);
    const Range pivots = pivots_of(task_.strip);
    const int tiles = min(task_.strip, pivot_strips());
    const ChipTrapezoid triangle = stage_triangle(pivots, rows);
    if (tiles > 0) stage_tile(pivots_of(0), rows);

    double value = is_pivot_ ? *context_.b(row_) : 0;
    const auto add_remainders = [&] {
      if (task_.has_children && row_ < rows.end) value += context_.sum_of_remainders(row_);
    };
    if (tiles == 0) add_remainders();
    for (int t = 0; t < tiles; ++t) {
      if (t + 1 == tiles) add_remainders();
      if (t + 1 < tiles) prefetch_tile(pivots_of(t + 1), rows);
      value -= multiply<true>(pivots_of(t), row_ < rows.end);
      if (t + 1 < tiles) stage_tile(pivots_of(t + 1), rows);
    }
    await_copies();
    value = substitute_forward<8>(value, scale_, triangle, pivots.size());
    if (row_ < rows.end) publish(context_.y(row_), value);
  }

  __device__ void backward() const {
    const Range pivots = pivots_of(task_.strip);
    const int boundary_tiles = ceil_div(task_.rows - task_.pivots, kStrip);
    const int tiles = boundary_tiles + pivot_strips() - 1 - task_.strip;
    const auto rows_of = [&](int t) {
      return t < boundary_tiles ? cut(task_.pivots + (boundary_tiles - 1 - t) * kStrip, task_.rows)
                                : pivots_of(pivot_strips() - 1 - (t - boundary_tiles));
    };
    const ChipTrapezoid triangle = stage_triangle(pivots, pivots);
    if (tiles > 0) stage_tile(pivots, rows_of(0));

    const double y = is_pivot_ ? *context_.y(row_) : 0;
    double sum = 0;
    for (int t = 0; t < tiles; ++t) {
      if (t + 1 < tiles) prefetch_tile(pivots, rows_of(t + 1));
      sum += multiply<false>(rows_of(t), is_pivot_);
      if (t + 1 < tiles) stage_tile(pivots, rows_of(t + 1));
    }
    await_copies();
    const double value =
        substitute_backward<8>(y - scale_ * sum, scale_, triangle[lane()], pivots.size());
    if (!is_pivot_) return;
    publish(context_.x(row_), value);
    context_.deliver(row_, value);
  }

 private:
  using Range = symbolic::Range;

  // The leading dimension of a square in shared memory. It is odd, which avoids bank conflicts
  // whether a warp reads a row or a column.
  static constexpr int kPitch = kStrip + 1;

  __device__ static Range cut(int begin, int limit) {
    return {begin, max(begin, min(begin + kStrip, limit))};
  }
  __device__ Range pivots_of(int strip) const { return cut(strip * kStrip, task_.pivots); }
  __device__ int pivot_strips() const { return ceil_div(task_.pivots, kStrip); }

  // Calls copy(k, source) for each pivot in `pivots`, where k counts from 0 at the start of that
  // range. `source` points to the pivot's entry in the factors for this lane's row of `rows`.
  template <class Copy>
  __device__ void for_each_pivot(Range pivots, Range rows, const Copy& copy) const {
    if (lane() >= rows.size()) return;
    const double* source = trapezoid_[pivots.begin] + rows.begin + lane();
    int step = task_.rows - pivots.begin - 2;
#pragma unroll 8
    for (int k = 0; k < pivots.size(); ++k, source += step--) copy(k, source);
  }

  __device__ ChipTrapezoid stage_triangle(Range pivots, Range rows) const {
    const ChipTrapezoid triangle{context_.workspace + kStrip * kPitch, rows.size()};
    for_each_pivot(pivots, rows, [&](int k, const double* source) {
      if (lane() > k) copy_async(triangle[k] + lane(), source);
    });
    return triangle;
  }

  __device__ void stage_tile(Range pivots, Range rows) const {
    for_each_pivot(pivots, rows, [&](int k, const double* source) {
      copy_async(context_.workspace + k * kPitch + lane(), source);
    });
  }

  // Asks the L2 cache for a square that stage_tile() will copy later. Lane: one of the pivots.
  __device__ void prefetch_tile(Range pivots, Range rows) const {
    if (!context_.sweep.prefetches || lane() >= pivots.size()) return;
    const double* column = trapezoid_[pivots.begin + lane()];
    for (const int row : {rows.begin, (rows.begin + rows.end) / 2, rows.end - 1}) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(column + row));
    }
  }

  // Waits for the unknowns of `rows`. Returns their dot product with this lane's part of the square
  // that stage_tile() copies to shared memory, which is a row of L or of U.
  template <bool Forward>
  __device__ double multiply(Range rows, bool active) const {
    constexpr int kLaneStride = Forward ? 1 : kPitch, kTermStride = Forward ? kPitch : 1;
    double* known = context_.workspace + kTaskWorkspace - kStrip;
    const int row = min(rows.begin + lane(), rows.end - 1);
    known[lane()] = receive(Forward ? context_.y(row) : context_.x(row));
    await_copies();
    const double* entry = context_.workspace + lane() * kLaneStride;
    double sums[4] = {};
    if (active) {
#pragma unroll
      for (int k = 0; k < kStrip; ++k) {
        if (k < rows.size()) sums[k % 4] += entry[k * kTermStride] * known[k];
      }
    }
    __syncwarp();
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  const TaskContext& context_;
  const Task& task_;
  Trapezoid<const double, std::int64_t> trapezoid_;
  int row_;
  bool is_pivot_;
  double scale_;
};

}  // namespace sungpu::cuda
