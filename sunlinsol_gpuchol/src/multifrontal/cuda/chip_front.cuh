// Fronts that fit in shared memory, and the kernel that takes a run of them.
//
// Most fronts have a few pivots and a dozen rows, and their cost is that of issuing instructions.
// So loops are not unrolled unless the thread block is one for larger fronts.
#pragma once

#include "core/cuda/launch.cuh"
#include "factors/cuda/reciprocal.cuh"
#include "multifrontal/cuda/front_batch.cuh"

namespace sungpu::cuda {

// The whole thread block makes each call, and has a thread for each row.
template <bool Symmetric, int Threads>
class ChipFront {
 public:
  using Packed = Packing<Symmetric>;
  static constexpr int kUnroll = Threads == kWarp ? 1 : 4;

  __device__ ChipFront(double* workspace, int rows, int border)
      : inverse(workspace), values(workspace + Threads), rows_(rows), border_(border) {}

  __device__ double& operator()(int i, int j) const { return values[Packed::index(i, j)]; }

  __device__ void clear() const {
#pragma unroll 1
    for (int k = me(); k < Packed::size(rows_); k += Threads) values[k] = 0;
    __syncthreads();
  }

  __device__ void add(const UpdateView<Symmetric>& update) const {
    const int size = Packed::size(update.rows);
#pragma unroll 1
    for (int first = me(); first < size; first += kUnroll * Threads) {
      double value[kUnroll];
      int target[kUnroll];
#pragma unroll
      for (int k = 0; k < kUnroll; ++k) {
        const int index = k == 0 ? first : min(first + k * Threads, size - 1);
        const auto [i, j] = Packed::place_of(index);
        value[k] = update.values[update.pitch > 0 ? j * update.pitch + i : index];
        const int row = __ldg(update.row_in_parent + i);
        const int column = __ldg(update.row_in_parent + j);
        target[k] = Symmetric ? Packed::column(column) + row : Packed::index(row, column);
      }
#pragma unroll
      for (int k = 0; k < kUnroll; ++k) {
        if (first + k * Threads < size) values[target[k]] += value[k];
      }
    }
    __syncthreads();
  }

  // Completes the pivots' lines, left-looking, and inverts the pivots. For each pivot in turn,
  // calls finished(k, l, u) in the threads of the rows under it.
  template <class Finished>
  __device__ void eliminate(const Finished& finished) const {
    const int i = me();
#pragma unroll 1
    for (int k = rows_ - 1; k >= border_; --k) {
      double l = 0;
      double u = 0;
      if (i <= k) {
        const bool has_upper = !Symmetric && i < k;
        double* const own = values + Packed::column(k);
        l = own[i];
        if (has_upper) u = own[Packed::to_row(k) + i];
        const double* column = own;
#pragma unroll kUnroll
        for (int p = k + 1; p < rows_; ++p) {
          column += Packed::shell(p - 1);
          const double* row = column + Packed::to_row(p);
          l -= column[i] * (row[k] * inverse[p]);
          if constexpr (!Symmetric) u -= (column[k] * inverse[p]) * row[i];
        }
        own[i] = l;
        if (has_upper) own[Packed::to_row(k) + i] = u;
        if (i == k) inverse[k] = reciprocal(l);
      }
      __syncthreads();
      if (i < k) finished(k, l, u);
    }
  }

  // Eliminates, and stores the lines and the inverse pivots. Row 0 here is the record's
  // `first_row`.
  __device__ void factor(const FrontBlock& block, const FrontRecord& record, int first_row) const {
    double* entry = block.factors + record.position(first_row + me(), first_row + rows_ - 1);
    eliminate([&](int k, double l, double u) {
      *entry = l;
      if constexpr (!Symmetric) entry[block.batch.upper_shift] = u;
      entry += first_row + k - 1;
    });
    if (const int k = me(); k >= border_ && k < rows_) {
      block.factors[record.front.pivot_at(first_row + k)] = inverse[k];
    }
  }

  // Subtracts the pivots' outer product from the border's corner, and stores that.
  __device__ void store_update(const UpdateView<Symmetric>& update) const {
    if (Threads == kWarp && Packed::size(border_) <= 2 * kWarp) {
      for_each_in_border<1>(
          [&](int index, double product) { update.values[index] = values[index] - product; });
    } else {
      for_each_in_border<Threads == kWarp ? 2 : 4>(
          [&](int index, double product) { values[index] -= product; });
      __syncthreads();
#pragma unroll kUnroll
      for (int k = me(); k < Packed::size(border_); k += Threads) update.values[k] = values[k];
    }
    __syncthreads();
  }

  double* const inverse;  // by row
  double* const values;

 private:
  __device__ static int me() { return threadIdx.x; }

  // Calls visit(index, product) with each entry of the pivots' outer product. A thread takes Side x
  // Side entries, a stride apart, so that a warp reads neighbouring values.
  template <int Side, class Visit>
  __device__ void for_each_in_border(const Visit& visit) const {
    const int stride = (border_ + Side - 1) / static_cast<unsigned>(Side);
#pragma unroll 1
    for (int tile = me(); tile < Packed::size(stride); tile += Threads) {
      const auto [first_i, first_j] = Packed::place_of(tile);
      const auto nth = [&](int first, int a) {
        return a == 0 ? first : min(first + a * stride, border_ - 1);
      };
      double sum[Side][Side] = {};
      const double* column = values + Packed::column(border_);
#pragma unroll 1
      for (int p = border_; p < rows_; column += Packed::shell(p++)) {
        const double* row = column + Packed::to_row(p);
        double u[Side];
#pragma unroll
        for (int b = 0; b < Side; ++b) u[b] = row[nth(first_j, b)] * inverse[p];
#pragma unroll
        for (int a = 0; a < Side; ++a) {
          const double l = column[nth(first_i, a)];
#pragma unroll
          for (int b = 0; b < Side; ++b) sum[a][b] += l * u[b];
        }
      }
      if constexpr (Side == 1) {
        visit(tile, sum[0][0]);
      } else {
#pragma unroll
        for (int a = 0; a < Side; ++a) {
#pragma unroll
          for (int b = 0; b < Side; ++b) {
            const int i = first_i + a * stride;
            const int j = first_j + b * stride;
            // Offsets within a stride never outweigh a whole one, so a and b mostly tell the side.
            const int index = a < b   ? Packed::column(j) + i
                              : a > b ? Packed::row(i) + j
                                      : Packed::index(i, j);
            const bool repeated = Symmetric && first_i == first_j && a > b;
            if (max(i, j) < border_ && !repeated) visit(index, sum[a][b]);
          }
        }
      }
    }
  }

  int rows_, border_;
};

// Thread block: one run of one block, front after front.
// Invariant:    at a front's start, the updates of all its children are in the work space.
template <bool Symmetric, int Threads>
__global__ void __launch_bounds__(Threads,
                                  at_most_resident(Threads, Threads == kWarp ? 32 : 768 / Threads))
    factor_runs(const __grid_constant__ FrontBatch batch, const Job* __restrict__ jobs) {
  extern __shared__ __align__(16) double shared[];
  const FrontBlock block(batch);
  const symbolic::Range run = jobs[batch.item()].fronts;
  for (int s = run.begin; s < run.end; ++s) {
    const FrontRecord record = batch.fronts[s];
    const ChipFront<Symmetric, Threads> front(shared, record.front.rows(), record.front.border);
    front.clear();
#pragma unroll 1
    for (int k = record.entries.begin + threadIdx.x; k < record.entries.end; k += Threads) {
      const auto [source, row, column] = batch.entries[k];
      front(row, column) = block.value(source, row == column);
    }
    __syncthreads();
#pragma unroll 1
    for (int c = record.children.begin; c < record.children.end; ++c) {
      front.add({block, batch.children[c]});
    }
    front.factor(block, record, 0);
    front.store_update({block, record.update});
  }
}

}  // namespace sungpu::cuda
