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

// The layout of a small front, which is stored shell by shell. Shell k is column k down to the
// diagonal, followed by row k up to the diagonal unless the front is symmetric. Every leading
// corner of the front is then a prefix of the array, with the same layout.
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

  // Inverts index(). The fractions that are added keep the approximate square root well away from
  // whole numbers, so that truncating it gives the right shell.
  __device__ static Coordinates coordinates_of(int index) {
    const float square = Symmetric ? 2 * index + 1.25F : index + 0.5F;
    const int k = static_cast<int>(approximate_root(square) - (Symmetric ? 0.5F : 0));
    const int along = index - size(k);
    return Symmetric || along <= k ? Coordinates{along, k} : Coordinates{k, along - k - 1};
  }
};

// The blocks that are factored together, which are as many as the workspace holds. Thread block t
// serves block t % blocks, so that neighbouring thread blocks read the same tables and share them
// in the caches.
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

// A front's update in device memory. It is either packed, or the leading corner of a square.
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
