// The matrix-vector product for blocks that are small enough to be copied into shared memory
// (*staged*). The pattern stays in cache, so only the values and the vectors are read from device
// memory.
#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "core/cuda/staging.cuh"
#include "core/tables.hpp"
#include "matrix/cuda/product.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kMostThreads = 256;
constexpr int kBundlesInFlight = 3;
constexpr int kBanks = 16;  // of shared memory, in doubles

constexpr int kMostTerms = 1 << 16;  // in the padded table, which should stay in cache

// Four *terms* of a row, which a thread fetches in one load. A term describes one stored value as
// `slot << 16 | column`, where `slot` is the value's index in the block.
struct alignas(16) Bundle {
  static constexpr int kTerms = 4;
  std::uint32_t terms[kTerms];
};

// The pattern of a small block in ELLPACK order, so that neighbouring threads read neighbouring
// bundles. Rows are sorted by falling length, because a warp takes as long as its longest row. A
// row's *rank* is its index in that order.
struct RowTerms {
  struct alignas(8) Row {
    int index, count;
  };

  const Row* rows = nullptr;       // by rank
  const Bundle* bundle = nullptr;  // bundle k of a row is at k n + rank
};

// Thread block: `staged_blocks` blocks, whose values and parts of x it first copies into shared
//               memory.
// Thread:       one row at a time.
__global__ void __launch_bounds__(kMostThreads, 4)
    multiply_staged(MatrixView a, RowTerms terms, BatchShape shape, int staged_blocks,
                    Scalars scalars, const double* __restrict__ x, double* __restrict__ y) {
  extern __shared__ __align__(16) double shared[];
  const int n = shape.n;
  const int slots = a.pattern.slots;
  const std::int64_t first = std::int64_t{blockIdx.x} * staged_blocks;
  const int blocks = static_cast<int>(min(std::int64_t{staged_blocks}, shape.blocks - first));

  const Stage stage(shared, a.block_values(first), blocks * slots);
  double* staged_x = shared + staging_size(staged_blocks * slots);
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
      // Products past the row's end are computed and then ignored, because a branch around each
      // would keep the loads from overlapping.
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
    scalars.store(sum, y + shape.at(first + block, i));
  }
}

// The number of blocks for each thread block. A small number balances the load best, but there
// should be enough rows for two warps, and enough values to repay starting a thread block.
int blocks_to_stage(int n, int slots) {
  constexpr int kLeastValues = 512;
  return std::max(
      {1, 2 * kWarp / n, std::min(kMostThreads / n, kLeastValues / std::max(slots, 1))});
}

// Returns the most bytes of values and x that a thread block may copy into shared memory. Three
// thread blocks must fit on a multiprocessor, so that some can load while another multiplies.
std::size_t allow_staging(const Executor& executor) {
  grant_shared_memory(executor, multiply_staged);
  return device_attribute(executor, cudaDevAttrMaxSharedMemoryPerMultiprocessor) / 3 -
         kOverheadBytes;
}

std::size_t staged_bytes(int n, int slots, int blocks) {
  return sizeof(double) * (staging_size(blocks * slots) + std::size_t{1} * blocks * n);
}

std::vector<RowTerms::Row> ranked_rows(const PatternView& pattern) {
  std::vector<RowTerms::Row> rows(pattern.n);
  for (int i = 0; i < pattern.n; ++i) {
    rows[i] = {i, pattern.first_term(i + 1) - pattern.first_term(i)};
  }
  std::stable_sort(rows.begin(), rows.end(), [](auto a, auto b) { return a.count > b.count; });
  return rows;
}

std::vector<Bundle> bundled(const PatternView& pattern, const std::vector<RowTerms::Row>& rows) {
  const int n = pattern.n;
  std::vector<Bundle> bundles(n * rows.front().count / Bundle::kTerms + n);
  for (int rank = 0; rank < n; ++rank) {
    const auto [i, count] = rows[rank];
    const int first = pattern.first_term(i);
    // The order in which a row's values are summed is rotated, so that neighbouring rows read
    // different banks of shared memory. A row with at least kBanks values is rotated to start in
    // the bank that its rank selects. Shorter rows start in the same bank only if their length is
    // even, so short rows of odd length are not rotated.
    const int rotation =
        count < kBanks ? rank * (1 - count % 2) : (rank + kBanks - first % kBanks) % kBanks;
    for (int k = 0; k < count; ++k) {
      const int slot = pattern.slot[first + (k + rotation) % count];
      assert(slot <= UINT16_MAX && pattern.slot_column[slot] <= UINT16_MAX);
      bundles[k / Bundle::kTerms * n + rank].terms[k % Bundle::kTerms] =
          slot << 16 | pattern.slot_column[slot];
    }
  }
  return bundles;
}

class StagedProduct final : public Product {
 public:
  StagedProduct(Tables<RowTerms> terms, int staged_blocks)
      : staged_blocks_(staged_blocks), terms_(std::move(terms)) {}

  void multiply(const Executor& executor, const MatrixView& a, BatchShape shape,
                const Operands& operands, double* /*workspace*/) const override {
    const Grid grid{ceil_div<std::int64_t>(shape.blocks, staged_blocks_),
                    std::min(kMostThreads, ceil_div(staged_blocks_ * shape.n, kWarp) * kWarp),
                    staged_bytes(shape.n, a.pattern.slots, staged_blocks_)};
    for (const auto [x, y] : operands) {
      launch(executor, grid, multiply_staged, a, *terms_, shape, staged_blocks_, operands.scalars,
             x, y);
    }
  }

  std::size_t bytes() const override { return terms_.bytes(); }

 private:
  int staged_blocks_;  // per thread block
  Tables<RowTerms> terms_;
};

}  // namespace

std::unique_ptr<Product> make_staged_product(const Pattern& pattern,
                                             const std::shared_ptr<Executor>& executor) {
  if (!pattern.square()) return nullptr;
  const int blocks = blocks_to_stage(pattern.n, pattern.slots());
  if (staged_bytes(pattern.n, pattern.slots(), blocks) > allow_staging(*executor)) return nullptr;
  Tables<RowTerms> terms(executor, {pattern.serial}, [&](RowTerms& view, TableUpload& upload) {
    const std::vector<RowTerms::Row> rows = ranked_rows(pattern.host_view());
    if (std::int64_t{pattern.n} * rows.front().count > kMostTerms) return;
    upload.add(view.rows, rows);
    upload.add(view.bundle, bundled(pattern.host_view(), rows));
  });
  if (terms->rows == nullptr) return nullptr;
  return std::make_unique<StagedProduct>(std::move(terms), blocks);
}

}  // namespace sungpu::cuda
