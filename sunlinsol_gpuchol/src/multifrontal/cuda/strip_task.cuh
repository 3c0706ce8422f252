// The part of a triangular solve that one warp performs for a *strip*, which is 32 rows of a front,
// with one lane for each row; see task_graph.hpp. The warp subtracts the contributions of the
// front's other strips one 32 x 32 square of the factors at a time, as other warps solve those
// strips. It starts to fetch each square before it waits for the matching unknowns.
//
// The warps wait on a counter that belongs to the front. In the forward sweep, that counter first
// counts the children's tasks that have finished, up to `Task::inputs`. It then counts the front's
// solved strips, which finish in order. In the backward sweep, it counts only the solved strips.
#pragma once

#include "multifrontal/cuda/task_context.cuh"
#include "multifrontal/dense_steps.hpp"
#include "symbolic/elimination_tree.hpp"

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
    int seen = context_.await(task_.node, task_.inputs);
    if (task_.inputs > 0 && row_ < rows.end) value += context_.sum_of_remainders(row_);
    for (int t = 0; t < tiles; ++t) {
      if (__any_sync(kWholeWarp, seen <= task_.inputs + t)) {
        seen = context_.await(task_.node, task_.inputs + t + 1);
      }
      value -= multiply<1, kPitch>(pivots_of(t), row_ < rows.end);
      if (t + 1 < tiles) stage_tile(pivots_of(t + 1), rows);
    }
    await_copies();
    value = substitute_forward<8>(value, scale_, triangle, pivots.size());

    if (row_ < rows.end) context_.result(row_) = value;
    if (pivots.size() > 0 && rows.end < task_.rows) context_.signal(task_.node);
    if (rows.end > task_.pivots) context_.signal(task_.parent);
  }

  __device__ void backward() const {
    const Range pivots = pivots_of(task_.strip);
    const int boundary_tiles = ceil_div(task_.rows - task_.pivots, kStrip);
    const int tiles = boundary_tiles + pivot_strips() - 1 - task_.strip;
    const auto rows_of = [&](int t) {
      return t < boundary_tiles ? cut(task_.pivots + t * kStrip, task_.rows)
                                : pivots_of(pivot_strips() - 1 - (t - boundary_tiles));
    };
    const ChipTrapezoid triangle = stage_triangle(pivots, pivots);
    if (tiles > 0) stage_tile(pivots, rows_of(0));

    const double y = is_pivot_ ? context_.unknown(row_) : 0;
    context_.await(task_.parent, task_.inputs);
    double sum = 0;
    int seen = 0;
    for (int t = 0; t < tiles; ++t) {
      if (__any_sync(kWholeWarp, seen <= t - boundary_tiles)) {
        seen = context_.await(task_.node, t - boundary_tiles + 1);
      }
      sum += multiply<kPitch, 1>(rows_of(t), is_pivot_);
      if (t + 1 < tiles) stage_tile(pivots, rows_of(t + 1));
    }
    await_copies();
    const double value =
        substitute_backward<8>(y - scale_ * sum, scale_, triangle[lane()], pivots.size());

    if (is_pivot_) context_.result(row_) = value;
    context_.signal(task_.node);
    if (is_pivot_) context_.deliver(row_, value);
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

  // Returns the dot product of the unknowns of `rows` with this lane's part of the square that
  // stage_tile() copied to shared memory. That part is a row of L in the forward sweep, and a row
  // of U in the backward sweep.
  template <int LaneStride, int TermStride>
  __device__ double multiply(Range rows, bool active) const {
    double* known = context_.workspace + kTaskWorkspace - kStrip;
    if (lane() < rows.size()) known[lane()] = context_.unknown(rows.begin + lane());
    await_copies();
    const double* entry = context_.workspace + lane() * LaneStride;
    double sums[4] = {};
    if (active) {
#pragma unroll
      for (int k = 0; k < kStrip; ++k) {
        if (k < rows.size()) sums[k % 4] += entry[k * TermStride] * known[k];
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
