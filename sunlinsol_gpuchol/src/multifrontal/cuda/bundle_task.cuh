// The part of a triangular solve that one warp performs for a *bundle*, which is a series of small
// fronts; see task_graph.hpp. One asynchronous copy brings the bundle's factors and tables into
// shared memory. The warp then works through the bundle's fronts without reading device memory.
#pragma once

#include "multifrontal/cuda/task_context.cuh"

namespace sungpu::cuda {

class BundleTask {
 public:
  // `shift` is 0 for the forward sweep, which reads L. For the backward sweep, it is the offset
  // from L to U in the factors. The constructor starts to load all that depends on no other load.
  __device__ BundleTask(const TaskContext& context, std::int64_t shift)
      : context_(context),
        task_(context.task),
        values_(context.workspace + task_.words),
        inverse_(values_ + task_.values),
        vector_(inverse_ + task_.pivots) {
#pragma unroll
    for (int k = 0; k < kEarlyUnknowns; ++k) unknowns_[k] = context.unknown(k * kWarp + lane());
    const auto* tables = reinterpret_cast<const double*>(context.sweep.bundle_tables);
    stage(values_, context.factors + task_.first_value + shift, task_.values);
    stage(inverse_, context.factors + task_.first_pivot, task_.pivots);
    stage(context.workspace, tables + task_.first_word, task_.words);
  }

  __device__ void forward() const {
    const RowTerms terms = context_.terms(lane()), next_terms = context_.terms(kWarp + lane());
    for_each_pivot([&](int row, int unknown) { copy_async(vector_ + row, context_.b(unknown)); });
#pragma unroll 1
    for (int row = task_.pivots + lane(); row < task_.rows; row += kWarp) vector_[row] = 0;
    if (task_.has_children) add_remainders(terms, next_terms);
    await_copies();
    for (int f = 0; f < task_.fronts; ++f) forward(fronts()[f]);
#pragma unroll 1
    for (int row = lane(); row < task_.rows; row += kWarp) publish(context_.y(row), vector_[row]);
  }

  __device__ void backward() const {
    const int status = context_.status();
    await_previous_kernel();
    stage(vector_, context_.y(0), task_.pivots);
    // The last rows are solved first.
#pragma unroll 1
    for (int last = task_.rows - 1; last >= task_.pivots; last -= 2 * kWarp) {
      const int row = last - lane(), next_row = row - kWarp;
      const double* from = row >= task_.pivots ? context_.x(row) : nullptr;
      const double* next_from = next_row >= task_.pivots ? context_.x(next_row) : nullptr;
      Arrival own(from), next(next_from);
      await(own, next);
      if (from != nullptr) vector_[row] = own.value;
      if (next_from != nullptr) vector_[next_row] = next.value;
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
    for_each_pivot([&](int row, int unknown) {
      if (task_.has_children) publish(context_.x(row), vector_[row]);
      deliver(status, vector_[row], context_.solution(unknown));
    });
  }

 private:
  static constexpr int kEarlyUnknowns = 4;  // for each lane, which is enough for most bundles

  __device__ static void stage(double* to, const double* from, int count) {
    constexpr int kAtOnce = 4;
#pragma unroll 1
    for (to += lane(), from += lane(), count -= lane(); count > 0;
         to += kAtOnce * kWarp, from += kAtOnce * kWarp, count -= kAtOnce * kWarp) {
#pragma unroll
      for (int k = 0; k < kAtOnce * kWarp; k += kWarp) {
        if (k < count) copy_async(to + k, from + k);
      }
    }
  }

  // Calls visit(row, unknown) for the lane's share of the bundle's pivots.
  template <class Visit>
  __device__ void for_each_pivot(const Visit& visit) const {
    const int pivots = task_.pivots;
#pragma unroll
    for (int k = 0; k < kEarlyUnknowns; ++k) {
      if (k * kWarp + lane() < pivots) visit(k * kWarp + lane(), unknowns_[k]);
    }
#pragma unroll 2
    for (int row = kEarlyUnknowns * kWarp + lane(); row < pivots; row += kWarp) {
      visit(row, context_.unknown(row));
    }
  }

  // The arguments are the terms of the lane's first two rows.
  __device__ void add_remainders(RowTerms terms, RowTerms next_terms) const {
#pragma unroll 1
    for (int first = 0; first < task_.rows; first += 2 * kWarp) {
      const int row = first + lane(), next_row = row + kWarp;
      Remainders own(context_, terms), next(context_, next_terms);
      terms = context_.terms(row + 2 * kWarp);
      next_terms = context_.terms(next_row + 2 * kWarp);
      const double sum = own.sum(), next_sum = next.sum();
      await_copies();
      if (row < task_.rows) vector_[row] += sum;
      if (next_row < task_.rows) vector_[next_row] += next_sum;
    }
  }

  __device__ const BundledFront* fronts() const {
    return reinterpret_cast<const BundledFront*>(context_.workspace);
  }
  __device__ const BundleIndex* rows_of(BundledFront front) const {
    return reinterpret_cast<const BundleIndex*>(fronts() + task_.fronts) + front.first_row;
  }

  // The fronts of a bundle are tiny, so unrolling their loops far would add more instructions than
  // it saves. The substitutions take two pivots in each turn, whose loads then overlap.

  // Lane: one row of the front. The first 32 rows are updated while the pivots' triangle is solved,
  //       and any further rows afterwards.
  __device__ void forward(BundledFront front) const {
    const BundleIndex* rows = rows_of(front);
    const ChipTrapezoid trapezoid{values_ + front.first_value, front.rows};
    const int own = rows[min(lane(), front.rows - 1)];
    const double scale = lane() < front.pivots ? inverse_[own] : 1;
    double value = lane() < front.rows ? vector_[own] * scale : 0;
    const double* entry = trapezoid[0] + min(lane(), front.rows - 1);
#pragma unroll 1
    for (int k = 0, step = front.rows - 2; k < front.pivots;
         k += 2, entry += 2 * step - 1, step -= 2) {
      const double first = lane() > k ? entry[0] * scale : 0;
      const double second = lane() > k + 1 && k + 1 < front.pivots ? entry[step] * scale : 0;
      value -= first * __shfl_sync(kWholeWarp, value, k);
      value -= second * __shfl_sync(kWholeWarp, value, k + 1);
    }
    if (lane() < front.rows) vector_[own] = value;
    __syncwarp();
    if (front.rows <= kWarp) return;

    const double* known = vector_ + rows[0];
#pragma unroll 1
    for (int i = kWarp + lane(); i < front.rows; i += kWarp) {
      entry = trapezoid[0] + i;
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
    for (int i = front.pivots + threadIdx.x / Width; i < front.rows; i += 2 * kWarp / Width) {
      const int next = min(i + kWarp / Width, front.rows - 1);
      const double product = u_row[next] * vector_[rows[next]];
      sum += u_row[i] * vector_[rows[i]];
      if (i + kWarp / Width < front.rows) sum += product;
    }
#pragma unroll
    for (int step = kWarp / 2; step >= Width; step /= 2)
      sum += __shfl_xor_sync(kWholeWarp, sum, step);
    double value = y - inverse * sum;
#pragma unroll 1
    for (int i = front.pivots - 1; i > 0; i -= 2) {
      const double first = lane() < i ? u_row[i] * inverse : 0;
      const double second = lane() < i - 1 ? u_row[i - 1] * inverse : 0;
      value -= first * __shfl_sync(kWholeWarp, value, i);
      value -= second * __shfl_sync(kWholeWarp, value, i - 1);
    }
    if (lane() < front.pivots) vector_[own] = value;
    __syncwarp();
  }

  const TaskContext& context_;
  const Task& task_;
  double* values_;
  double* inverse_;
  double* vector_;
  int unknowns_[kEarlyUnknowns];
};

}  // namespace sungpu::cuda
