// Eliminates fronts that fit in shared memory. The kernel here factors a *run*, which is a series
// of consecutive fronts that one thread block takes in order; see symbolic/front_tree.hpp.
//
// Most fronts have a few pivots and a dozen rows, so their time depends on the number of
// instructions issued, and unrolling would add instructions. Loops are therefore unrolled only in
// thread blocks of more than one warp, which take the larger fronts.
#pragma once

#include <cassert>

#include "core/cuda/launch.cuh"
#include "factors/cuda/reciprocal.cuh"
#include "multifrontal/cuda/front_batch.cuh"

namespace sungpu::cuda {

// A front in shared memory. The member functions contain barriers, so all threads of the thread
// block must call them together. The thread block must have at least one thread for each row of the
// front.
template <bool Symmetric, int Threads>
class ChipFront {
 public:
  using Packed = Packing<Symmetric>;
  static constexpr int kUnroll = Threads == kWarp ? 1 : 4;

  __device__ ChipFront(double* workspace, int rows, int boundary)
      : inverse(workspace), values(workspace + Threads), rows_(rows), boundary_(boundary) {}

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
        const auto [i, j] = Packed::coordinates_of(index);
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

  // Completes the pivots' columns and rows, left-looking, and inverts the pivots. After each pivot
  // k, the thread of each row i < k calls finished(k, L(i, k), U(k, i)).
  template <class Finished>
  __device__ void eliminate(const Finished& finished) const {
    const int i = me();
#pragma unroll 1
    for (int k = rows_ - 1; k >= boundary_; --k) {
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

  // Eliminates the pivots, and stores their columns, rows and inverses in the block's factors. This
  // object may hold only a diagonal square of the front that `record` describes. `first_row` is the
  // row of that front at which the square starts.
  __device__ void factor(const FrontBlock& block, const FrontRecord& record, int first_row) const {
    double* entry = block.factors + record.position(first_row + me(), first_row + rows_ - 1);
    eliminate([&](int k, double l, double u) {
      *entry = l;
      if constexpr (!Symmetric) entry[block.batch.upper_shift] = u;
      entry += first_row + k - 1;
    });
    if (const int k = me(); k >= boundary_ && k < rows_) {
      block.factors[record.front.pivot_at(first_row + k)] = inverse[k];
    }
  }

  // Subtracts the pivots' outer product from the rows and columns of the front that are not pivots.
  // The result is the Schur complement that the parent front adds up, and it is written to
  // `update`.
  __device__ void store_update(const UpdateView<Symmetric>& update) const {
    if (Threads == kWarp && Packed::size(boundary_) <= 2 * kWarp) {
      for_each_in_boundary<1>(
          [&](int index, double product) { update.values[index] = values[index] - product; });
    } else {
      update_in_place();
#pragma unroll kUnroll
      for (int k = me(); k < Packed::size(boundary_); k += Threads) update.values[k] = values[k];
    }
    __syncthreads();
  }

  // Leaves that Schur complement in the leading corner, which is then a front by itself.
  __device__ void update_in_place() const {
    for_each_in_boundary<Threads == kWarp ? 2 : 4>(
        [&](int index, double product) { values[index] -= product; });
    __syncthreads();
  }

  double* const inverse;  // the inverse pivots, indexed by row
  double* const values;

 private:
  __device__ static int me() { return threadIdx.x; }

  // Calls visit(index, product) for each entry of the pivots' outer product. A thread takes Edge x
  // Edge entries that lie `stride` apart, so that the lanes of a warp read neighbouring values.
  template <int Edge, class Visit>
  __device__ void for_each_in_boundary(const Visit& visit) const {
    const int stride = (boundary_ + Edge - 1) / static_cast<unsigned>(Edge);
#pragma unroll 1
    for (int tile = me(); tile < Packed::size(stride); tile += Threads) {
      const auto [first_i, first_j] = Packed::coordinates_of(tile);
      const auto nth = [&](int first, int a) {
        return a == 0 ? first : min(first + a * stride, boundary_ - 1);
      };
      double sum[Edge][Edge] = {};
      const double* column = values + Packed::column(boundary_);
#pragma unroll 1
      for (int p = boundary_; p < rows_; column += Packed::shell(p++)) {
        const double* row = column + Packed::to_row(p);
        double u[Edge];
#pragma unroll
        for (int b = 0; b < Edge; ++b) u[b] = row[nth(first_j, b)] * inverse[p];
#pragma unroll
        for (int a = 0; a < Edge; ++a) {
          const double l = column[nth(first_i, a)];
#pragma unroll
          for (int b = 0; b < Edge; ++b) sum[a][b] += l * u[b];
        }
      }
      if constexpr (Edge == 1) {
        visit(tile, sum[0][0]);
      } else {
#pragma unroll
        for (int a = 0; a < Edge; ++a) {
#pragma unroll
          for (int b = 0; b < Edge; ++b) {
            const int i = first_i + a * stride;
            const int j = first_j + b * stride;
            // `first_i` and `first_j` are less than `stride`, so a < b implies i < j, and a > b
            // implies i > j. The compiler knows a and b, so it must compare i with j at run time
            // only when a equals b.
            const int index = a < b   ? Packed::column(j) + i
                              : a > b ? Packed::row(i) + j
                                      : Packed::index(i, j);
            const bool repeated = Symmetric && first_i == first_j && a > b;
            if (max(i, j) < boundary_ && !repeated) visit(index, sum[a][b]);
          }
        }
      }
    }
  }

  int rows_, boundary_;
};

// A left-looking pivot takes a turn of a loop for each earlier one, in which few threads have work.
// A front with many pivots is therefore eliminated in panels of this many.
inline constexpr int kChipPanel = 16;

// Thread block: one run (a series of consecutive fronts) of one block, front after front.
// Invariant:    when work on a front starts, the updates of all its children are in the workspace.
template <bool Symmetric, int Threads>
__global__ void __launch_bounds__(Threads,
                                  at_most_resident(Threads, Threads == kWarp ? 32 : 768 / Threads))
    factor_runs(const __grid_constant__ FrontBatch batch, const Job* __restrict__ jobs) {
  extern __shared__ __align__(16) double shared[];
  const FrontBlock block(batch);
  const symbolic::Range run = jobs[batch.item()].fronts;
  for (int s = run.begin; s < run.end; ++s) {
    const FrontRecord record = batch.fronts[s];
    assert(blockDim.x == Threads && record.front.rows() <= Threads);
    const ChipFront<Symmetric, Threads> front(shared, record.front.rows(), record.front.boundary);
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
    int rows = record.front.rows();
    if constexpr (Threads > kWarp) {
      for (; rows - record.front.boundary > kChipPanel * 3 / 2; rows -= kChipPanel) {
        const ChipFront<Symmetric, Threads> panel(shared, rows, rows - kChipPanel);
        panel.factor(block, record, 0);
        panel.update_in_place();
      }
    }
    const ChipFront<Symmetric, Threads> rest(shared, rows, record.front.boundary);
    rest.factor(block, record, 0);
    rest.store_update({block, record.update});
  }
}

}  // namespace sungpu::cuda
