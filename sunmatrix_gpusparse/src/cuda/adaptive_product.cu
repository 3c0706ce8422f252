// The matrix-vector product for large blocks and for rectangular matrices, by the CSR-Adaptive
// method. Each thread block multiplies one *group* of rows, and a *term* is one stored value of
// those rows; see row_groups.hpp.
#include <cuda_pipeline.h>

#include <cassert>
#include <cstdint>

#include "core/tables.hpp"
#include "matrix/cuda/product.cuh"
#include "matrix/cuda/row_groups.hpp"

namespace sungpu::cuda {
namespace {

// The times in this file are in microseconds, on an H100, for the benchmark's matrices grid-27,
// mesh and banded.
//
// The number of thread blocks that should share a multiprocessor. The benchmark's matrix grid-27
// takes 99 us with 5 thread blocks, and 104 us with 4. It takes 109 us with 6, because a thread
// then has too few registers to keep all its loads in flight.
constexpr int kResidents = 5;

// A row is normally summed by a few lanes. If each of them would have to add more than this many
// values, the whole warp sums the row instead. The benchmark's matrix mesh takes 91 us with this
// limit, and 105 us with a limit of 16.
constexpr int kMostTermsPerLane = 32;

// The arrays of RowGroups, in device memory.
struct GroupTables {
  int group_count, pieces, long_row_count;
  const RowGroup* groups;
  const LongRow* long_rows;
  const RowStarts* starts;
  const PackedColumns* packed;
};

// A row that is too long for one thread block is cut into *pieces*. This returns the index in the
// workspace at which one piece stores its partial sum.
__device__ std::int64_t piece_position(const GroupTables& tables, std::int64_t block, int vector,
                                       int piece) {
  return (block * Operands::kMost + vector) * tables.pieces + piece;
}

// The stored values (terms) of a group of rows that one thread multiplies, with their columns. The
// thread has the terms numbered threadIdx.x, threadIdx.x + kGroupThreads, and so on. A term past
// the end of the group belongs to no row, but gets a valid column, so that reading x there is safe.
struct Terms {
  double value[kTermsPerThread];
  int column[kTermsPerThread];
};

// Loads this thread's values and columns. In CSR the values are stored row by row, so they are read
// once and in order. They are loaded with the hint to evict them first, which leaves the caches
// free for x. (The benchmark's matrix banded takes 71 us with the hint, and 82 us without.) In
// other formats a row's values are scattered. They are then cached normally, because neighbouring
// rows read the same cache sectors.
template <bool Csr>
__device__ Terms load_terms(const PatternView& pattern, const double* values,
                            const GroupTables& tables, const RowGroup& group) {
  const int first = group.first_term + threadIdx.x;
  const int left = group.terms - threadIdx.x;
  const auto load = [](const auto* from) { return Csr ? __ldcs(from) : __ldg(from); };
  const auto load_each = [&](const auto* of_slot, auto& loaded) {
#pragma unroll
    for (int t = 0; t < kTermsPerThread; ++t) {
      const int k = t * kGroupThreads;
      const auto address = [&] {
        return Csr ? of_slot + first + k : of_slot + __ldg(pattern.slot + first + k);
      };
      loaded[t] = k < left ? load(address()) : 0;
    }
  };

  Terms terms;
  load_each(values, terms.value);
  if (group.packed < 0) {
    load_each(pattern.slot_column, terms.column);
    return terms;
  }
  const PackedColumns& packed = tables.packed[group.packed];
  const int page_start = load(packed.page_start + threadIdx.x % PackedColumns::kPages);
  static_assert(sizeof(PackedColumns::Codes) == sizeof(uint4));
  const uint4 codes = load(reinterpret_cast<const uint4*>(packed.codes + threadIdx.x));
  const unsigned pairs[] = {codes.x, codes.y, codes.z, codes.w};
#pragma unroll
  for (int t = 0; t < kTermsPerThread; ++t) {
    const unsigned code = t % 2 == 0 ? pairs[t / 2] & 0xffff : pairs[t / 2] >> 16;
    terms.column[t] = __shfl_sync(kWholeWarp, page_start, code >> PackedColumns::kPageBits) +
                      code % PackedColumns::kPageSize;
  }
  return terms;
}

// A group's products and row starts, in shared memory.
struct StagedGroup {
  // position() permutes the products within each run of 16. Otherwise rows of 8, 16 or 32 values
  // would all start in the same bank of shared memory. (Rows of 16 take 76 us with the permutation,
  // and 84 us without.) The permutation repeats every 128 products, so a thread needs to call
  // position() only once for all the products that it stores.
  static_assert(kGroupThreads % 128 == 0);
  __device__ static int position(int term) { return term ^ (term >> 4 & 7); }

  __device__ double sum_every(int step, int first, int end) const {
    double sum = 0;
#pragma unroll 1
    for (int term = first; term < end; term += step) sum += products[position(term)];
    return sum;
  }

  double products[kGroupTerms];
  alignas(RowStarts) std::uint16_t row_start[kGroupRows + 1];
};

// Calls finish(row, sum) once for each row of the group. The threads are divided evenly among the
// rows. A row that is too long for its lanes is summed afterwards by the whole warp.
template <class Finish>
__device__ void sum_rows(const StagedGroup& staged, int rows, const Finish& finish) {
  // A row gets kGroupThreads / rows lanes, rounded down to a power of two between 1 and 32.
  const int lane_bits = min(max(__clz(rows - 1) - __clz(kGroupThreads - 1), 0), 5);
  const int lanes = 1 << lane_bits;
  const int lane = threadIdx.x & (lanes - 1);
  const int warp_lane = threadIdx.x % kWarp;
  // This loop runs more than once only if the group has more rows than threads. In that case each
  // row has one lane.
  for (int first_row = (threadIdx.x - warp_lane) >> lane_bits; first_row < rows;
       first_row += kGroupThreads) {
    const int row = first_row + (warp_lane >> lane_bits);
    const int first = staged.row_start[min(row, rows)];
    const int end = staged.row_start[min(row + 1, rows)];
    const bool outlier = end - first > kMostTermsPerLane * lanes;
    double sum = sum_over_lanes(outlier ? 0 : staged.sum_every(lanes, first + lane, end), lanes);

    for (unsigned left = __ballot_sync(kWholeWarp, outlier && lane == 0); left != 0;
         left &= left - 1) {
      const int owner = __ffs(left) - 1;
      const double share =
          staged.sum_every(kWarp, __shfl_sync(kWholeWarp, first, owner) + warp_lane,
                           __shfl_sync(kWholeWarp, end, owner));
      const double total = sum_over_lanes(share, kWarp);
      if (warp_lane == owner) sum = total;
    }
    if (lane == 0 && row < rows) finish(row, sum);
  }
}

// Thread block: one group of rows of one block. It handles one pair of vectors x and y, or, if
//               `Several` is true, all pairs in turn.
// Thread:       first multiplies its share of the group's stored values by x, regardless of their
//               rows, so that loads are coalesced and balanced. It stores the products in shared
//               memory, and then helps to sum the rows.
// Long rows:    a row that is too long for one group is cut into pieces, each a group of its own. A
//               piece stores its sum in `workspace`, where add_pieces finds it.
template <bool Csr, bool Several>
__global__ void __launch_bounds__(kGroupThreads,
                                  at_most_resident(kGroupThreads,
                                                   Several || !Csr ? kResidents - 1 : kResidents))
    multiply_groups(MatrixView a, GroupTables tables, BatchShape shape,
                    const __grid_constant__ Operands operands, double* workspace) {
  assert(blockDim.x == kGroupThreads);
  __shared__ StagedGroup staged;
  const unsigned block = shape.blocks == 1 ? 0 : blockIdx.x / tables.group_count;
  const int index = blockIdx.x - block * tables.group_count;
  const RowGroup group = tables.groups[index];
  const std::int64_t origin = shape.at(block, 0);
  const auto apart = [&](int i) { return std::int64_t{i} * shape.stride(); };

  if (threadIdx.x * kStartsPerThread <= group.rows) {
    __pipeline_memcpy_async(staged.row_start + threadIdx.x * kStartsPerThread,
                            tables.starts + group.starts + threadIdx.x, sizeof(RowStarts));
  }
  __pipeline_commit();
  const Terms terms = load_terms<Csr>(a.pattern, a.block_values(block), tables, group);
  for (int v = 0; v < (Several ? operands.count : 1); ++v) {
    const double* x = operands.pairs[v].x + origin;
    double* y = operands.pairs[v].y + origin;
    double factor[kTermsPerThread];
#pragma unroll
    for (int t = 0; t < kTermsPerThread; ++t) factor[t] = __ldg(x + apart(terms.column[t]));
    if (v > 0) __syncthreads();  // the previous vector's products have been summed
    double* products = staged.products + StagedGroup::position(threadIdx.x);
#pragma unroll
    for (int t = 0; t < kTermsPerThread; ++t) {
      products[t * kGroupThreads] = terms.value[t] * factor[t];
    }
    __pipeline_wait_prior(0);
    __syncthreads();

    sum_rows(staged, group.rows, [&](int row, double sum) {
      const int i = group.first_row + row;
      if (index < tables.pieces) {
        workspace[piece_position(tables, block, v, index)] = sum;
      } else {
        operands.scalars.store(sum + implicit_term(a, i, x + apart(i)), y + apart(i));
      }
    });
  }
}

// Warp:    one row of one block that was too long for one thread block of multiply_groups. The warp
//          adds the partial sums of the row's pieces in a fixed order.
// Surplus: warps past the last long row touch nothing.
__global__ void __launch_bounds__(kGroupThreads)
    add_pieces(MatrixView a, GroupTables tables, BatchShape shape,
               const __grid_constant__ Operands operands, const double* __restrict__ workspace) {
  const std::int64_t warp = (std::int64_t{blockIdx.x} * kGroupThreads + threadIdx.x) / kWarp;
  const std::int64_t block = warp / tables.long_row_count;
  if (block >= shape.blocks) return;
  const LongRow row = tables.long_rows[warp % tables.long_row_count];
  const std::int64_t at = shape.at(block, row.row);
  const int lane = threadIdx.x % kWarp;
  for (int v = 0; v < operands.count; ++v) {
    const double* pieces = workspace + piece_position(tables, block, v, row.first_piece);
    double share = 0;
#pragma unroll 8
    for (int piece = lane; piece < row.pieces; piece += kWarp) share += pieces[piece];
    const double sum = sum_over_lanes(share, kWarp);
    const auto [x, y] = operands.pairs[v];
    if (lane == 0) operands.scalars.store(sum + implicit_term(a, row.row, x + at), y + at);
  }
}

class AdaptiveProduct final : public Product {
 public:
  AdaptiveProduct(const Pattern& pattern, const std::shared_ptr<Executor>& executor)
      : csr_(pattern.format == Format::csr) {
    const auto build = [&](GroupTables& view, TableUpload& upload) {
      const RowGroups plan(pattern);
      view.group_count = static_cast<int>(plan.groups.size());
      view.pieces = plan.pieces;
      view.long_row_count = static_cast<int>(plan.long_rows.size());
      upload.add(view.packed, plan.packed);
      upload.add(view.groups, plan.groups);
      upload.add(view.long_rows, plan.long_rows);
      upload.add(view.starts, plan.starts);
    };
    tables_ = {executor, {pattern.serial}, build};
  }

  void multiply(const Executor& executor, const MatrixView& a, BatchShape shape,
                const Operands& operands, double* workspace) const override {
    const auto for_one = csr_ ? multiply_groups<true, false> : multiply_groups<false, false>;
    const auto for_several = csr_ ? multiply_groups<true, true> : multiply_groups<false, true>;
    launch(executor, {std::int64_t{shape.blocks} * tables_->group_count, kGroupThreads},
           operands.count == 1 ? for_one : for_several, a, *tables_, shape, operands, workspace);

    const std::int64_t warps = std::int64_t{shape.blocks} * tables_->long_row_count;
    launch(executor, {ceil_div<std::int64_t>(warps, kGroupThreads / kWarp), kGroupThreads},
           add_pieces, a, *tables_, shape, operands, workspace);
  }

  std::size_t workspace_per_block() const override {
    return std::size_t{Operands::kMost} * tables_->pieces;
  }
  std::size_t bytes() const override { return tables_.bytes(); }

 private:
  bool csr_;
  Tables<GroupTables> tables_;
};

}  // namespace

std::unique_ptr<Product> make_adaptive_product(const Pattern& pattern,
                                               const std::shared_ptr<Executor>& executor) {
  return std::make_unique<AdaptiveProduct>(pattern, executor);
}

}  // namespace sungpu::cuda
