#include "cuda/product.cuh"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/staging.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kStagedRows = 64;  // that a thread block aims to hold; small, for fine scheduling
constexpr int kMostThreads = 256;
constexpr int kBundlesInFlight = 4;
constexpr int kMostTerms = 1 << 16;  // of the padded table, which is meant to stay in cache

__device__ double implicit_term(const MatrixView& a, int row, const double* x_row) {
  const bool implicit = a.implicit_diagonal != 0 && !a.pattern.stored(a.pattern.diagonal[row]);
  return implicit ? a.implicit_diagonal * *x_row : 0;
}

// Thread block: `staged_blocks` blocks, whose values and x it stages in shared memory.
// Thread:       one row at a time.
__global__ void __launch_bounds__(kMostThreads)
    multiply_staged(MatrixView a, RowTerms terms, BatchShape shape, int staged_blocks,
                    const double* __restrict__ x, double* __restrict__ y) {
  extern __shared__ __align__(16) double shared[];
  const int n = shape.n;
  const int slots = a.pattern.slots;
  const std::int64_t first = std::int64_t{blockIdx.x} * staged_blocks;
  const int blocks = static_cast<int>(min(std::int64_t{staged_blocks}, shape.blocks - first));

  const Stage stage(shared, a.block_values(first), blocks * slots);
  double* staged_x = shared + stage_room(staged_blocks * slots);
  for (int row = threadIdx.x; row < blocks * n; row += blockDim.x) {
    staged_x[row] = x[shape.at(first + row / n, row % n)];
  }
  const double* values = stage.await();

  for (int row = threadIdx.x; row < blocks * n; row += blockDim.x) {
    const int block = row / n;
    const int i = row % n;
    const double* block_values = values + block * slots;
    const double* block_x = staged_x + block * n;
    const int count = __ldg(terms.count + i);
    double sum = implicit_term(a, i, block_x + i);
    for (int k = 0; k < count; k += kBundlesInFlight * Bundle::kTerms) {
      Bundle bundles[kBundlesInFlight];
#pragma unroll
      for (int b = 0; b < kBundlesInFlight; ++b) {
        if (k + b * Bundle::kTerms < count)
          bundles[b] = terms.bundle[(k / Bundle::kTerms + b) * n + i];
      }
#pragma unroll
      for (int t = 0; t < kBundlesInFlight * Bundle::kTerms; ++t) {
        if (k + t >= count) continue;
        const std::uint32_t term = bundles[t / Bundle::kTerms].terms[t % Bundle::kTerms];
        sum += block_values[term >> 16] * block_x[term & 0xffff];
      }
    }
    y[shape.at(first + block, i)] = sum;
  }
}

// A run of `lanes` lanes owns a row, and reads it straight from memory.
// Tail: runs past the last row repeat it, to stay in the shuffles, and store nothing.
__global__ void __launch_bounds__(kMostThreads)
    multiply_rows(MatrixView a, BatchShape shape, int lanes, const double* __restrict__ x,
                  double* __restrict__ y) {
  const PatternView& pattern = a.pattern;
  const std::int64_t run = (std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x) / lanes;
  const std::int64_t row = min(run, shape.length() - 1);
  const std::int64_t block = row / shape.n;
  const int i = static_cast<int>(row % shape.n);
  const int lane = threadIdx.x % lanes;

  const double* values = a.block_values(block);
  const int end = pattern.slot_start[pattern.row_start[i + 1]];
  double sum = 0;
#pragma unroll 4
  for (int k = pattern.slot_start[pattern.row_start[i]] + lane; k < end; k += lanes) {
    const int slot = pattern.slot[k];
    sum += values[slot] * x[shape.at(block, pattern.slot_column[slot])];
  }
  sum = sum_over_lanes(sum, lanes);
  if (lane == 0 && run == row) {
    y[shape.at(block, i)] = sum + implicit_term(a, i, x + shape.at(block, i));
  }
}

std::size_t staged_bytes(int n, int slots, int blocks) {
  return sizeof(double) * (stage_room(blocks * slots) + std::size_t{1} * blocks * n);
}

}  // namespace

Product::Product(const Pattern& pattern, std::shared_ptr<Executor> executor)
    : executor_(std::move(executor)) {
  const int n = pattern.n;
  const auto first_term = [&](int i) { return pattern.slot_start[pattern.row_start[i]]; };
  std::vector<int> count(n);
  for (int i = 0; i < n; ++i) count[i] = first_term(i + 1) - first_term(i);
  const std::int64_t padded = std::int64_t{n} * *std::max_element(count.begin(), count.end());
  const int blocks = std::max(1, kStagedRows / n);
  if (padded > kMostTerms || staged_bytes(n, pattern.slots(), blocks) > kMostStagedBytes) return;

  std::vector<Bundle> bundles(padded / Bundle::kTerms + n);
  for (int i = 0; i < n; ++i) {
    // Rows of one even length would meet in the same banks; starting each further on avoids that.
    const int rotation = count[i] % 2 == 0 ? i : 0;
    for (int k = 0; k < count[i]; ++k) {
      const int slot = pattern.slot[first_term(i) + (k + rotation) % count[i]];
      bundles[k / Bundle::kTerms * n + i].terms[k % Bundle::kTerms] =
          slot << 16 | pattern.slot_column[slot];
    }
  }
  TableUpload upload;
  upload.add(terms_.count, count);
  upload.add(terms_.bundle, bundles);
  tables_ = upload.commit(executor_);
  staged_blocks_ = blocks;
}

void Product::operator()(const MatrixView& a, BatchShape shape, const double* x, double* y) const {
  if (staged_blocks_ > 0) {
    const Grid grid{ceil_div<std::int64_t>(shape.blocks, staged_blocks_),
                    std::min(kMostThreads, ceil_div(staged_blocks_ * shape.n, kWarp) * kWarp),
                    staged_bytes(shape.n, a.pattern.slots, staged_blocks_)};
    return launch(*executor_, grid, multiply_staged, a, terms_, shape, staged_blocks_, x, y);
  }
  // About four terms of the average row for each lane.
  int lanes = 1;
  while (lanes < kWarp && 4 * lanes < a.pattern.slots / shape.n) lanes *= 2;
  const Grid grid{ceil_div<std::int64_t>(shape.length(), kMostThreads / lanes), kMostThreads};
  launch(*executor_, grid, multiply_rows, a, shape, lanes, x, y);
}

}  // namespace sungpu::cuda
