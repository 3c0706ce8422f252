// The part of a triangular solve that one warp performs for a *bundle*, which is a series of small
// fronts; see task_graph.hpp. One asynchronous copy brings the bundle's factors and tables into
// shared memory. The warp then works through the bundle's fronts without reading device memory.
#pragma once

#include "multifrontal/cuda/task_context.cuh"

namespace sungpu::cuda {

class BundleTask {
 public:
  // Starts to copy the bundle's factors and tables into shared memory. `shift` is 0 for the forward
  // sweep, which reads L. For the backward sweep, it is the offset from L to U in the factors.
  __device__ BundleTask(const TaskContext& context, std::int64_t shift)
      : context_(context),
        task_(context.task),
        values_(context.workspace + task_.words),
        inverse_(values_ + task_.values),
        vector_(inverse_ + task_.pivots) {
    const auto* tables = reinterpret_cast<const double*>(context.sweep.bundle_tables);
    stage(values_, context.factors + task_.first_value + shift, task_.values);
    stage(inverse_, context.factors + task_.first_pivot, task_.pivots);
    stage(context.workspace, tables + task_.first_word, task_.words);
  }

  __device__ void forward() const {
#pragma unroll 4
    for (int row = lane(); row < task_.pivots; row += kWarp)
      copy_async(vector_ + row, context_.b(row));
    for (int row = task_.pivots + lane(); row < task_.rows; row += kWarp) vector_[row] = 0;
    await_copies();
    if (task_.has_children) {
      for (int row = lane(); row < task_.rows; row += kWarp) {
        vector_[row] += context_.sum_of_remainders(row);
      }
      __syncwarp();
    }
    for (int f = 0; f < task_.fronts; ++f) forward(fronts()[f]);
    for (int row = lane(); row < task_.rows; row += kWarp) publish(context_.y(row), vector_[row]);
  }

  __device__ void backward() const {
    stage(vector_, context_.y(0), task_.pivots);
    // The last rows are solved first.
    for (int row = task_.rows - 1 - lane(); row >= task_.pivots; row -= kWarp) {
      vector_[row] = receive(context_.x(row));
    }
    await_copies();
    for (int f = task_.fronts - 1; f >= 0; --f) {
      const BundledFront front = fronts()[f];
      if (front.pivots <= 4) {
        backward<4>(front);
      } else if (front.pivots <= 8) {
        backward<8>(front);
      } else if (front.pivots <= 16) {
        backward<16>(front);
      } else {
        backward<kWarp>(front);
      }
    }
    if (task_.has_children) {
      for (int row = lane(); row < task_.pivots; row += kWarp)
        publish(context_.x(row), vector_[row]);
    }
#pragma unroll 4
    for (int row = lane(); row < task_.pivots; row += kWarp) context_.deliver(row, vector_[row]);
  }

 private:
  __device__ static void stage(double* to, const double* from, int count) {
    for (int k = lane(); k < count; k += kWarp) copy_async(to + k, from + k);
  }

  __device__ const BundledFront* fronts() const {
    return reinterpret_cast<const BundledFront*>(context_.workspace);
  }
  __device__ const BundleIndex* rows_of(BundledFront front) const {
    return reinterpret_cast<const BundleIndex*>(fronts() + task_.fronts) + front.first_row;
  }

  // The fronts of a bundle are tiny, so their time depends on the number of instructions issued.
  // Unrolling a loop of so few iterations adds instructions, so the loops below are hardly
  // unrolled.

  // Lane: one row of the front. The first 32 rows are updated while the pivots' triangle is solved,
  //       and any further rows afterwards.
  __device__ void forward(BundledFront front) const {
    const BundleIndex* rows = rows_of(front);
    const ChipTrapezoid trapezoid{values_ + front.first_value, front.rows};
    const int own = rows[min(lane(), front.rows - 1)];
    const double scale = lane() < front.pivots ? inverse_[own] : 1;
    const double value = substitute_forward<1>(lane() < front.rows ? vector_[own] : 0, scale,
                                               trapezoid, front.pivots);
    if (lane() < front.rows) vector_[own] = value;
    __syncwarp();
    if (front.rows <= kWarp) return;

    const double* known = vector_ + rows[0];
#pragma unroll 1
    for (int i = kWarp + lane(); i < front.rows; i += kWarp) {
      const double* entry = trapezoid[0] + i;
      double sum = 0;
#pragma unroll 2
      for (int k = 0, step = front.rows - 2; k < front.pivots; ++k, entry += step--) {
        sum += *entry * known[k];
      }
      vector_[rows[i]] -= sum;
    }
    __syncwarp();
  }

  // Lane: one of the front's pivots, of which there are at most Width. Lanes whose numbers are
  //       equal modulo Width have the same pivot. They divide the work of multiplying that pivot's
  //       row of U by the unknowns that are already solved.
  template <int Width>
  __device__ void backward(BundledFront front) const {
    const BundleIndex* rows = rows_of(front);
    const int k = min(lane() & (Width - 1), front.pivots - 1);
    const double* u_row = ChipTrapezoid{values_ + front.first_value, front.rows}[k];
    const int own = rows[k];
    const double inverse = inverse_[own];
    const double y = lane() < front.pivots ? vector_[own] : 0;

    double sum = 0;
#pragma unroll 1
    for (int i = front.pivots + threadIdx.x / Width; i < front.rows; i += kWarp / Width) {
      sum += u_row[i] * vector_[rows[i]];
    }
#pragma unroll
    for (int step = kWarp / 2; step >= Width; step /= 2)
      sum += __shfl_xor_sync(kWholeWarp, sum, step);
    const double value = substitute_backward<1>(y - inverse * sum, inverse, u_row, front.pivots);
    if (lane() < front.pivots) vector_[own] = value;
    __syncwarp();
  }

  const TaskContext& context_;
  const Task& task_;
  double* values_;
  double* inverse_;
  double* vector_;
};

}  // namespace sungpu::cuda
