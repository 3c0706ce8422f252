#include "cuda/product.cuh"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/staging.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kMostThreads = 256;
constexpr int kBundlesInFlight = 3;
constexpr int kBanks = 16;  // of shared memory, in doubles

// For blocks too large to stage. On an H100 with 8,496 entries, in ns per block: 38.9 with
// these, 51.7 with 4 blocks together, and 39.6 or 43.3 with 4 or 16 terms.
constexpr int kTogether = 2;
constexpr int kTermsPerLane = 8;  // of the average row

constexpr int kMostTerms = 1 << 16;  // of the padded table, which is meant to stay in cache

__device__ double implicit_term(const MatrixView& a, int row, const double* x_row) {
  const bool implicit = a.implicit_diagonal != 0 && !a.pattern.stored(a.pattern.diagonal[row]);
  return implicit ? a.implicit_diagonal * *x_row : 0;
}

// Thread block: `staged_blocks` blocks, whose values and x it stages in shared memory.
// Thread:       one row at a time.
__global__ void __launch_bounds__(kMostThreads, 4)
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
    const int rank = row % n;
    const auto [i, count] = terms.rows[rank];
    const double* block_values = values + block * slots;
    const double* block_x = staged_x + block * n;

    double sum = implicit_term(a, i, block_x + i);
    for (int k = 0; k < count; k += kBundlesInFlight * Bundle::kTerms) {
      // Terms past the row's end are loaded and dropped: a branch would put the loads in single
      // file.
      Bundle bundles[kBundlesInFlight] = {};
#pragma unroll
      for (int b = 0; b < kBundlesInFlight; ++b) {
        if (k + b * Bundle::kTerms < count) {
          bundles[b] = terms.bundle[(k / Bundle::kTerms + b) * n + rank];
        }
      }
#pragma unroll
      for (int t = 0; t < kBundlesInFlight * Bundle::kTerms; ++t) {
        const std::uint32_t term = bundles[t / Bundle::kTerms].terms[t % Bundle::kTerms];
        const double product = block_values[term >> 16] * block_x[term & 0xffff];
        sum += k + t < count ? product : 0;
      }
    }
    y[shape.at(first + block, i)] = sum;
  }
}

// A run of `lanes` lanes owns one row of Together blocks, and reads it straight from memory. Each
// lookup in the pattern then puts that many values in flight.
// Tail: runs past the last row, and blocks past the last, repeat it and store nothing.
template <int Together>
__global__ void __launch_bounds__(kMostThreads)
    multiply_rows(MatrixView a, BatchShape shape, int lanes, const double* __restrict__ x,
                  double* __restrict__ y) {
  const PatternView& pattern = a.pattern;
  const std::int64_t run =
      (std::int64_t{blockIdx.x} * kMostThreads + threadIdx.x) >> (__ffs(lanes) - 1);
  const std::int64_t first = run / shape.n * Together;
  const int i = static_cast<int>(run % shape.n);
  const int lane = threadIdx.x & (lanes - 1);
  const auto block = [&](int b) { return min(first + b, std::int64_t{shape.blocks} - 1); };

  double sum[Together] = {};
  const int end = pattern.slot_start[pattern.row_start[i + 1]];
#pragma unroll 2
  for (int k = pattern.slot_start[pattern.row_start[i]] + lane; k < end; k += lanes) {
    const int slot = pattern.slot[k];
    const int j = pattern.slot_column[slot];
#pragma unroll
    for (int b = 0; b < Together; ++b) {
      sum[b] += a.block_values(block(b))[slot] * x[shape.at(block(b), j)];
    }
  }
#pragma unroll
  for (int b = 0; b < Together; ++b) {
    const double total = sum_over_lanes(sum[b], lanes);
    const std::int64_t at = shape.at(block(b), i);
    if (lane == 0 && first + b < shape.blocks) y[at] = total + implicit_term(a, i, x + at);
  }
}

// Few, for fine scheduling; but enough to fill two warps, and to be worth starting a thread block.
int blocks_to_stage(int n, int slots) {
  constexpr int kLeastValues = 512;
  return std::max(
      {1, 2 * kWarp / n, std::min(kMostThreads / n, kLeastValues / std::max(slots, 1))});
}

// Returns the bytes that a thread block may stage: as many as leave three on a multiprocessor, so
// that some load while one multiplies.
std::size_t allow_staging(const Executor& executor) {
  grant_shared_memory(executor, multiply_staged);
  return device_attribute(executor, cudaDevAttrMaxSharedMemoryPerMultiprocessor) / 3 -
         kOverheadBytes;
}

std::size_t staged_bytes(int n, int slots, int blocks) {
  return sizeof(double) * (stage_room(blocks * slots) + std::size_t{1} * blocks * n);
}

}  // namespace

Product::Product(const Pattern& pattern, std::shared_ptr<Executor> executor)
    : executor_(std::move(executor)) {
  const int n = pattern.n;
  const int blocks = blocks_to_stage(n, pattern.slots());
  if (staged_bytes(n, pattern.slots(), blocks) > allow_staging(*executor_)) return;

  const auto first_term = [&](int i) { return pattern.slot_start[pattern.row_start[i]]; };
  std::vector<RowTerms::Row> rows(n);
  for (int i = 0; i < n; ++i) rows[i] = {i, first_term(i + 1) - first_term(i)};
  std::stable_sort(rows.begin(), rows.end(), [](auto a, auto b) { return a.count > b.count; });
  const std::int64_t padded = std::int64_t{n} * rows.front().count;
  if (padded > kMostTerms) return;

  std::vector<Bundle> bundles(padded / Bundle::kTerms + n);
  for (int rank = 0; rank < n; ++rank) {
    const auto [i, count] = rows[rank];
    // Rows start at different terms, to stay out of each other's banks. A long one can pick its
    // bank; short ones meet only if their length is even.
    const int rotation =
        count < kBanks ? rank * (1 - count % 2) : (rank + kBanks - first_term(i) % kBanks) % kBanks;
    for (int k = 0; k < count; ++k) {
      const int slot = pattern.slot[first_term(i) + (k + rotation) % count];
      bundles[k / Bundle::kTerms * n + rank].terms[k % Bundle::kTerms] =
          slot << 16 | pattern.slot_column[slot];
    }
  }
  TableUpload upload;
  upload.add(terms_.rows, rows);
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
  int lanes = 1;
  while (lanes < kWarp && kTermsPerLane * lanes < a.pattern.slots / shape.n) lanes *= 2;
  const int together = shape.blocks >= kTogether ? kTogether : 1;
  const std::int64_t runs = ceil_div<std::int64_t>(shape.blocks, together) * shape.n;
  launch(*executor_, {ceil_div<std::int64_t>(runs, kMostThreads / lanes), kMostThreads},
         together == 1 ? multiply_rows<1> : multiply_rows<kTogether>, a, shape, lanes, x, y);
}

}  // namespace sungpu::cuda
