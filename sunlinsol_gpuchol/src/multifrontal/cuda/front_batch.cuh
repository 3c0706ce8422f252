// The arguments that all kernels of the multifrontal factorisation share, and the layouts of the
// fronts and updates that they read.
#pragma once

#include <cstdint>

#include "multifrontal/cuda/front_schedule.hpp"

namespace sungpu::cuda {

__device__ inline float approximate_root(float square) {
  float root;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
  return root;
}

// The layout of a small front, which is stored as a series of *shells*. Shell k starts with the
// entries (0, k) to (k, k) of column k. Unless the front is symmetric, the entries (k, 0) to
// (k, k - 1) of row k follow. For any m, the first m rows and columns of the front are then a
// prefix of the array, with the same layout.
template <bool Symmetric>
struct Packing {
  struct Coordinates {
    int row, column;
  };

  __device__ static int size(int rows) { return packed_size(rows, Symmetric); }
  __device__ static int column(int k) { return size(k); }
  // Returns the offset from the start of column k to the start of row k.
  __device__ static int to_row(int k) { return Symmetric ? 0 : k + 1; }
  __device__ static int row(int k) { return column(k) + to_row(k); }
  __device__ static int shell(int k) { return Symmetric ? k + 1 : 2 * k + 1; }
  __device__ static int index(int i, int j) { return i <= j ? column(j) + i : row(i) + j; }

  // Returns the (i, j) for which index(i, j) is `index`. A square root gives max(i, j). The
  // constants 1.25 and 0.5 keep the result well away from whole numbers, so that the error of the
  // approximate root cannot change what it is truncated to.
  __device__ static Coordinates coordinates_of(int index) {
    const float square = Symmetric ? 2 * index + 1.25F : index + 0.5F;
    const int k = static_cast<int>(approximate_root(square) - (Symmetric ? 0.5F : 0));
    const int along = index - size(k);
    return Symmetric || along <= k ? Coordinates{along, k} : Coordinates{k, along - k - 1};
  }
};

// The kernels' arguments for one part of the batch, which has as many blocks as the workspace can
// hold. Thread block t works on block t % `blocks` of that part. Neighbouring thread blocks
// therefore read the same tables, and find them in the caches.
struct FrontBatch {
  __device__ int item() const { return blockIdx.x / blocks; }

  const FrontRecord* fronts;
  const Update* children;
  const SourcedEntry* entries;
  const int* row_in_parent;
  std::int64_t factor_entries, upper_shift, work_size;
  double* factors;
  double* work;

  MatrixView a;
  std::int64_t first_block;
  unsigned blocks;
};

// The block that the current thread block works on.
struct FrontBlock {
  __device__ explicit FrontBlock(const FrontBatch& batch)
      : batch(batch),
        index(batch.first_block + blockIdx.x % batch.blocks),
        factors(batch.factors + index * batch.factor_entries),
        work(batch.work + blockIdx.x % batch.blocks * batch.work_size) {}

  __device__ double value(Source source, bool on_diagonal) const {
    return batch.a.shifted(index, source, on_diagonal);
  }

  const FrontBatch& batch;
  std::int64_t index;
  double* factors;
  double* work;
};

// A front's update (its Schur complement) in device memory. If `pitch` is 0, it has the layout of
// Packing. Otherwise it is the first `rows` rows and columns of a column-major array with the
// leading dimension `pitch`.
template <bool Symmetric>
struct UpdateView {
  __device__ UpdateView(const FrontBlock& block, const Update& update)
      : values(block.work + update.offset),
        row_in_parent(block.batch.row_in_parent + update.first_row),
        rows(update.rows),
        pitch(update.pitch) {}

  __device__ double& in_square(int i, int j) const { return values[std::int64_t{j} * pitch + i]; }
  __device__ double at(int i, int j) const {
    return *(pitch > 0 ? &in_square(i, j) : values + Packing<Symmetric>::index(i, j));
  }

  double* values;
  const int* row_in_parent;
  int rows, pitch;
};

}  // namespace sungpu::cuda
