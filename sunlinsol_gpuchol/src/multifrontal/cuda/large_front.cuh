// Kernels for fronts that lie in device memory, one for each step of multifrontal/dense_steps.hpp.
// A launch serves many fronts of many blocks. It cuts each front into *items*, one for each thread
// block.
#pragma once

#include "multifrontal/cuda/chip_front.cuh"

namespace sungpu::cuda {

inline constexpr int kAssembleThreads = kColumnsToAssemble * kWarp;
inline constexpr int kProductThreads = 256;

// Returns the largest k in [0, count) for which key(k) <= wanted, or 0 if there is none. key(k)
// must rise with k.
template <class Key>
__device__ int last_at_most(int wanted, int count, const Key& key) {
  int low = 0;
  for (int high = count - 1; low < high;) {
    const int middle = (low + high + 1) / 2;
    if (key(middle) <= wanted) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// Finds the Job and the front that the current thread block works on. `item` is the index of the
// thread block's piece of that job.
template <bool Symmetric>
struct Assignment {
  __device__ Assignment(const FrontBatch& batch, const Job* jobs, int count)
      : job(jobs[last_at_most(batch.item(), count, [&](int k) { return jobs[k].first_item; })]),
        item(batch.item() - job.first_item),
        record(batch.fronts[job.fronts.begin]),
        block(batch),
        front(block, record.update) {}

  const Job job;
  const int item;
  const FrontRecord record;
  const FrontBlock block;
  const UpdateView<Symmetric> front;
};

// Adds column j of a child's update to a column of its parent. The whole warp makes the call.
template <bool Symmetric>
__device__ void add_column(const UpdateView<Symmetric>& child, int j, double* column) {
  constexpr int kInFlight = 4;
  const int height = Symmetric ? j + 1 : child.rows;
  for (int first = threadIdx.x % kWarp; first < height; first += kInFlight * kWarp) {
    double sum[kInFlight];
    int row[kInFlight];
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      const int i = first + k * kWarp;
      if (i >= height) break;
      row[k] = __ldg(child.row_in_parent + i);
      sum[k] = column[row[k]] + child.at(i, j);
    }
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      if (first + k * kWarp < height) column[row[k]] = sum[k];
    }
  }
  __syncwarp();
}

// Warp: one column of a front. The warp sets it to the sum of the matching columns of the
//       children's updates, added in the children's order. The lanes search 32 children at a time
//       for those that contribute to the column.
template <bool Symmetric>
__global__ void __launch_bounds__(kAssembleThreads)
    assemble_fronts(const __grid_constant__ FrontBatch batch, const Job* __restrict__ jobs,
                    int count) {
  const Assignment<Symmetric> mine(batch, jobs, count);
  const int lane = threadIdx.x % kWarp;
  const int rows = mine.record.front.rows();
  const int j = mine.item * kColumnsToAssemble + static_cast<int>(threadIdx.x / kWarp);
  if (j >= rows) return;
  double* column = &mine.front.in_square(0, j);
  for (int i = lane; i < (Symmetric ? j + 1 : rows); i += kWarp) column[i] = 0;
  __syncwarp();

  const symbolic::Range children = mine.record.children;
  for (int first = children.begin; first < children.end; first += kWarp) {
    bool has_column = first + lane < children.end;
    int source = -1;
    if (has_column) {
      const UpdateView<Symmetric> child(mine.block, batch.children[first + lane]);
      source = last_at_most(j, child.rows, [&](int k) { return __ldg(child.row_in_parent + k); });
      has_column = child.row_in_parent[source] == j;
    }
    for (unsigned found = __ballot_sync(kWholeWarp, has_column); found != 0; found &= found - 1) {
      const int owner = __ffs(static_cast<int>(found)) - 1;
      add_column<Symmetric>({mine.block, batch.children[first + owner]},
                            __shfl_sync(kWholeWarp, source, owner), column);
    }
  }
}

// Thread: one entry of the matrix, which it adds to the front that holds it.
template <bool Symmetric>
__global__ void __launch_bounds__(kEntriesToAdd)
    add_entries(const __grid_constant__ FrontBatch batch, const Job* __restrict__ jobs, int count) {
  const Assignment<Symmetric> mine(batch, jobs, count);
  const int k = mine.item * kEntriesToAdd + threadIdx.x;
  if (k >= mine.record.entries.size()) return;
  const auto [source, row, column] = batch.entries[mine.record.entries.begin + k];
  mine.front.in_square(row, column) += mine.block.value(source, row == column);
}

// Computes one row of a panel's L, or one column of its U, by substitution with the panel's
// diagonal square. `own` holds that row or column, and `width` is the panel's number of pivots.
template <class Multiplier>
__device__ void substitute(double (&own)[kPanelWidth], int width, const Multiplier& multiplier) {
#pragma unroll
  for (int k = kPanelWidth - 1; k > 0; --k) {
    if (k >= width) continue;
#pragma unroll
    for (int j = 0; j < k; ++j) own[j] -= own[k] * multiplier(k, j);
  }
}

// Thread block: some rows of a panel's L, and the matching columns of its U. Every thread block
//               factors its own copy of the panel's diagonal square, which saves a launch. The
//               square must stay unchanged in the front, because other thread blocks may still have
//               to read it. Only the front's first thread block stores the square's factors.
// Thread:       one row, and the matching column.
template <bool Symmetric>
__global__ void __launch_bounds__(kPanelRows, 4)
    factor_panels(const __grid_constant__ FrontBatch batch, const Job* __restrict__ jobs,
                  int count) {
  using Packed = Packing<Symmetric>;
  __shared__ double workspace[chip_size(kPanelWidth, kPanelRows, Symmetric)];
  __shared__ __align__(16) double multipliers[Symmetric ? 1 : 2][kPanelWidth][kPanelWidth];

  const Assignment<Symmetric> mine(batch, jobs, count);
  const UpdateView<Symmetric>& front = mine.front;
  const int first = mine.job.product.pivots.begin;
  const int width = mine.job.product.pivots.size();
  const int me = threadIdx.x;
  double* factors = mine.block.factors;

  const ChipFront<Symmetric, kPanelRows> diagonal(workspace, width, 0);
  for (int k = me; k < Packed::size(width); k += kPanelRows) {
    const auto [i, j] = Packed::coordinates_of(k);
    diagonal.values[k] = front.in_square(first + i, first + j);
  }
  const int row = mine.item * kPanelRows + me;
  double own[kPanelWidth];
#pragma unroll
  for (int k = 0; k < kPanelWidth; ++k) {
    own[k] = row < first && k < width ? front.in_square(row, first + k) : 0;
  }
  __syncthreads();

  if (mine.item == 0) {
    diagonal.factor(mine.block, mine.record, first);
  } else {
    diagonal.eliminate([](int, double, double) {});
  }
  for (int k = me / kWarp; k < width; k += kPanelRows / kWarp) {
    if (const int j = me % kWarp; j < k) {
      multipliers[0][k][j] = diagonal(k, j) * diagonal.inverse[k];
      if constexpr (!Symmetric) multipliers[1][k][j] = diagonal(j, k) * diagonal.inverse[k];
    }
  }
  __syncthreads();
  if (row >= first) return;

  substitute(own, width, [&](int k, int j) { return multipliers[0][k][j]; });
#pragma unroll
  for (int k = 0; k < kPanelWidth; ++k) {
    if (k >= width) continue;
    front.in_square(row, first + k) = factors[mine.record.position(row, first + k)] = own[k];
  }
  if constexpr (!Symmetric) {
#pragma unroll
    for (int k = 0; k < kPanelWidth; ++k) own[k] = k < width ? front.in_square(first + k, row) : 0;
    substitute(own, width, [&](int k, int j) { return multipliers[1][k][j]; });
  }
#pragma unroll
  for (int k = 0; k < kPanelWidth; ++k) {
    if (k >= width) continue;
    if constexpr (!Symmetric) {
      factors[batch.upper_shift + mine.record.position(row, first + k)] = own[k];
    }
    front.in_square(first + k, row) = own[k] * diagonal.inverse[k];
  }
}

// Thread block: kProductTile x kProductTile entries of a product's result. It fetches the next
//               slice of both operands while it multiplies the slices that are in shared memory.
// Thread:       4 x 4 entries, in rows that lie 16 apart and in neighbouring columns.
template <bool Symmetric>
__global__ void __launch_bounds__(kProductThreads, 3)
    subtract_products(const __grid_constant__ FrontBatch batch, const Job* __restrict__ jobs,
                      int count) {
  constexpr int kEdge = 4;
  constexpr int kDepth = kProductTile / kEdge;
  static_assert(kDepth * kDepth == kProductThreads);
  __shared__ __align__(16) double left[kDepth][kProductTile];
  __shared__ __align__(16) double right[kDepth][kProductTile + 2];

  const Assignment<Symmetric> mine(batch, jobs, count);
  const symbolic::Product& product = mine.job.product;
  const int row_tiles = ceil_div(product.rows.size(), kProductTile);
  const int first_row = product.rows.begin + mine.item % row_tiles * kProductTile;
  const int first_column = product.columns.begin + mine.item / row_tiles * kProductTile;
  if (Symmetric && first_row >= min(first_column + kProductTile, product.columns.end)) return;

  const int x = threadIdx.x % kDepth;
  const int y = threadIdx.x / kDepth;
  const auto row = [&](int a) { return first_row + x + a * kDepth; };
  const auto column = [&](int b) { return first_column + y * kEdge + b; };
  double next_left[kEdge];
  double next_right[kEdge];
  const auto fetch = [&](int k) {
#pragma unroll
    for (int t = 0; t < kEdge; ++t) {
      const bool has_left = row(t) < product.rows.end && k + y < product.pivots.end;
      const bool has_right = column(t) < product.columns.end && k + x < product.pivots.end;
      next_left[t] = has_left ? mine.front.in_square(row(t), k + y) : 0;
      next_right[t] = has_right ? mine.front.in_square(k + x, column(t)) : 0;
    }
  };

  double sum[kEdge][kEdge] = {};
  fetch(product.pivots.begin);
  for (int k = product.pivots.begin; k < product.pivots.end; k += kDepth) {
    __syncthreads();
#pragma unroll
    for (int t = 0; t < kEdge; ++t) {
      left[y][x + t * kDepth] = next_left[t];
      right[x][y * kEdge + t] = next_right[t];
    }
    __syncthreads();
    fetch(k + kDepth);
#pragma unroll
    for (int p = 0; p < kDepth; ++p) {
#pragma unroll
      for (int a = 0; a < kEdge; ++a) {
#pragma unroll
        for (int b = 0; b < kEdge; ++b)
          sum[a][b] += left[p][x + a * kDepth] * right[p][y * kEdge + b];
      }
    }
  }

  // All entries are loaded before the first is stored. The compiler must assume that a store may
  // alias the later loads, so mixing the two would make each load wait.
  const auto for_each_entry = [&](const auto& visit) {
#pragma unroll
    for (int b = 0; b < kEdge; ++b) {
#pragma unroll
      for (int a = 0; a < kEdge; ++a) {
        if (row(a) < product.rows.end && column(b) < product.columns.end &&
            (!Symmetric || row(a) <= column(b))) {
          visit(mine.front.in_square(row(a), column(b)), sum[a][b]);
        }
      }
    }
  };
  for_each_entry([](double entry, double& value) { value = entry - value; });
  for_each_entry([](double& entry, double value) { entry = value; });
}

}  // namespace sungpu::cuda
