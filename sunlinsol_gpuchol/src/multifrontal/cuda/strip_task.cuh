// The part of a triangular solve that one warp performs for a *strip*, which is 32 rows of a front,
// with one lane for each row; see task_graph.hpp. The warp subtracts the contributions of the
// front's other strips one 32 x 32 square of the factors at a time, as other warps solve those
// strips. While it waits for the unknowns of one square, that square is in its registers and the
// next one is on its way to shared memory.
//
// One strip's solution leads to the next one's by a store, a load, one square and one triangle. All
// other work, such as a backward strip's squares for the boundary, is done while a warp would wait.
#pragma once

#include "multifrontal/cuda/strip_triangle.cuh"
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
        pivots_(pivots_of(task_.strip)) {}

  __device__ void forward() const {
    const Range rows = cut(task_.strip * kStrip, task_.rows);
    const int row = rows.begin + lane(), squares = min(task_.strip, pivot_strips());
    const int unknown = context_.unknown(row);
    const RowTerms terms = context_.terms(row);
    const StripTriangle triangle(triangle_space(), context_.workspace, pivots_.size(), rows.size());
    for_each_pivot(pivots_, rows, [&](int k, const double* source) {
      if (lane() > k) copy_async(triangle.at(lane(), k), source);
    });
    if (squares > 0) stage_square(pivots_of(0), rows);

    const double scale = scale_of(row);
    double value = row < task_.pivots ? *context_.b(unknown) : 0;
    Remainders remainders(context_, terms);
    await_copies();
    if (squares == 0) triangle.spread(scale);
    value += remainders.sum();
    for (int t = 0; t < squares; ++t) {
      const Range columns = pivots_of(t);
      Arrival known(context_.y(columns.begin + min(lane(), columns.size() - 1)));
      const SquareRow own = take_square<kPitch>(context_.workspace + lane(), columns.size());
      if (t + 1 < squares) stage_square(pivots_of(t + 1), rows);
      if (t + 1 == squares) triangle.spread(scale);
      if (t + 2 < squares) prefetch_square(pivots_of(t + 2), rows);
      value -= multiply(own, known, row < rows.end);
    }
    value = triangle.substitute(value * scale);
    if (row < rows.end) publish(context_.y(row), value);
  }

  // The lanes take the pivots in reverse, which makes their triangle a lower one.
  __device__ void backward() const {
    const int boundary_squares = ceil_div(task_.rows - task_.pivots, kStrip);
    const int squares = boundary_squares + pivot_strips() - 1 - task_.strip;
    const auto columns_of = [&](int t) {
      return t < boundary_squares
                 ? cut(task_.pivots + (boundary_squares - 1 - t) * kStrip, task_.rows)
                 : pivots_of(pivot_strips() - 1 - (t - boundary_squares));
    };
    const auto unknown_of = [&](int t) {
      const Range columns = columns_of(t);
      return context_.x(min(columns.begin + lane(), columns.end - 1));
    };
    const int last = pivots_.size() - 1, place = max(last - lane(), 0), row = pivots_.begin + place;
    const bool is_pivot = lane() <= last;
    const StripTriangle triangle(triangle_space(), context_.workspace, pivots_.size(),
                                 pivots_.size());
    for_each_pivot(pivots_, pivots_, [&](int k, const double* source) {
      if (lane() > k) copy_async(triangle.at(last - k, last - lane()), source);
    });
    if (squares > 0) stage_square(pivots_, columns_of(0));

    const double* next = squares > 0 ? unknown_of(0) : nullptr;
    const double scale = scale_of(row);
    await_previous_kernel();
    const double y = is_pivot ? *context_.y(row) : 0;
    await_copies();
    if (squares == 0) triangle.spread(scale);
    double sum = 0;
    for (int t = 0; t < squares; ++t) {
      Arrival known(next);
      const SquareRow own =
          take_square<1>(context_.workspace + place * kPitch, columns_of(t).size());
      if (t + 1 < squares) {
        next = unknown_of(t + 1);
        stage_square(pivots_, columns_of(t + 1));
      }
      if (t + 1 == squares) triangle.spread(scale);
      if (t + 2 < squares) prefetch_square(pivots_, columns_of(t + 2));
      sum += multiply(own, known, is_pivot);
    }
    const double value = triangle.substitute(y - scale * sum);
    if (!is_pivot) return;
    publish(context_.x(row), value);
    deliver(context_.status(), value, context_.solution(context_.unknown(row)));
  }

 private:
  using Range = symbolic::Range;

  // A lane's part of a square, which is a row of L or of U.
  struct SquareRow {
    double entry[kStrip];
  };

  // The leading dimension of a square in shared memory. It is odd, which avoids bank conflicts
  // whether a warp reads a row or a column.
  static constexpr int kPitch = kStrip + 1;

  __device__ static Range cut(int begin, int limit) {
    return {begin, max(begin, min(begin + kStrip, limit))};
  }
  __device__ Range pivots_of(int strip) const { return cut(strip * kStrip, task_.pivots); }
  __device__ int pivot_strips() const { return ceil_div(task_.pivots, kStrip); }
  __device__ double* triangle_space() const {
    return context_.workspace + kStrip * StripTriangle::kPitch;
  }

  __device__ double scale_of(int row) const {
    return row < task_.pivots ? __ldg(context_.factors + task_.first_pivot + row) : 1;
  }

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

  __device__ void stage_square(Range pivots, Range rows) const {
    for_each_pivot(pivots, rows, [&](int k, const double* source) {
      copy_async(context_.workspace + k * kPitch + lane(), source);
    });
  }

  // Asks the L2 cache for a square that stage_square() will copy later. Lane: one of the pivots.
  __device__ void prefetch_square(Range pivots, Range rows) const {
    if (!context_.sweep.prefetches || lane() >= pivots.size()) return;
    const double* column = trapezoid_[pivots.begin + lane()];
    for (const int row : {rows.begin, (rows.begin + rows.end) / 2, rows.end - 1}) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(column + row));
    }
  }

  // Waits for the staged square, and moves it to the registers, so that another may be staged. The
  // lane's `count` entries lie Stride apart.
  template <int Stride>
  __device__ static SquareRow take_square(const double* first, int count) {
    await_copies();
    SquareRow own;
#pragma unroll
    for (int k = 0; k < kStrip; ++k) own.entry[k] = first[k * Stride];
    if (count < kStrip) {
#pragma unroll
      for (int k = 0; k < kStrip; ++k) own.entry[k] = k < count ? own.entry[k] : 0;
    }
    __syncwarp();
    return own;
  }

  // Waits for the lanes' unknowns. Returns their dot product with `own`, or 0 if the lane has no
  // row.
  __device__ double multiply(const SquareRow& own, Arrival& unknown, bool has_row) const {
    await(unknown);
    double* known = context_.workspace + kTaskWorkspace - kStrip;
    known[lane()] = unknown.value;
    __syncwarp();
    double sums[4] = {};
#pragma unroll
    for (int k = 0; k < kStrip; ++k) sums[k % 4] += own.entry[k] * known[k];
    return has_row ? (sums[0] + sums[1]) + (sums[2] + sums[3]) : 0;
  }

  const TaskContext& context_;
  const Task& task_;
  Trapezoid<const double, std::int64_t> trapezoid_;
  Range pivots_;
};

}  // namespace sungpu::cuda
