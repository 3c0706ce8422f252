// Factors a list of blocks of up to 32 unknowns in registers, as factor.cuh does a whole batch.
//
// Lanes:   a group of Edge x Edge lanes owns a block, as a LaneTile.
// Memory:  the blocks of a list are not neighbours, so each lane loads and stores its own entries.
// Surplus: a group beyond the end of the list repeats the last block's work, because every thread
//          must reach the barriers. Such a group stores nothing.
#include "batched/cuda/tiles/squares.cuh"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

#include "batched/cuda/lane_tile.cuh"
#include "batched/cuda/tiles/check.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kListThreads = 64;

// The thread block that finishes last posts the flags. The lower half of the tally counts the
// finished thread blocks, and its upper half those with a failure, so one atomic tells it all.
__device__ void post_flags(FlagsPost post, const BatchFlags& flags, bool has_failed) {
  const bool any_failed = __syncthreads_or(has_failed) != 0;
  if (threadIdx.x != 0) return;
  const int unsymmetric = flags.unsymmetric;  // An earlier kernel may have set it.
  __threadfence();
  const unsigned long long own = 1 + (any_failed ? 1ULL << 32 : 0);
  const unsigned long long tally = atomicAdd(post.tally, own) + own;
  if (static_cast<unsigned>(tally) != gridDim.x) return;
  post.letters[offsetof(BatchFlags, failed) / sizeof(Word)] = letter_of(tally >> 32 != 0);
  post.letters[offsetof(BatchFlags, unsymmetric) / sizeof(Word)] = letter_of(unsymmetric);
  *post.tally = 0;
}

template <int Edge, int Tile, int Residents>
__global__ void __launch_bounds__(kListThreads, Residents)
    factor_listed_tiles(SquareTables tables, const __grid_constant__ MatrixView a, BlockList list,
                        FactorCheck check, double* __restrict__ all_factors, Report report,
                        FlagsPost post) {
  using Lane = LaneTile<Edge, Tile>;
  constexpr int kGroups = kListThreads / Lane::kLanes;
  using Check = TileCheck<Edge, Tile, false, kGroups>;
  __shared__ __align__(16) double work[Check::kWorkValues];

  const int count = list.size(), n = tables.n;
  const int place = blockIdx.x * kGroups + threadIdx.x / Lane::kLanes;
  if (blockIdx.x * kGroups >= count) return;
  const std::int64_t block = list[min(place, count - 1)];

  Lane lane(n);
  const auto for_each_entry = [&](const auto& visit) {
#pragma unroll
    for (int q = 0; q < Tile; ++q) {
#pragma unroll
      for (int p = 0; p < Tile; ++p) {
        const int i = lane.row(p), j = lane.column(q);
        visit(lane.entry[p][q], min(i, j) >= 0 ? j * n + i : -1, p == q && i == j);
      }
    }
  };

  const double* values = a.block_values(block);
  const double scale = a.scale_of(block);
  for_each_entry([&](double& value, int position, bool on_diagonal) {
    const int slot = position >= 0 ? __ldg(tables.slot + position) : -1;
    const double absent = on_diagonal ? a.implicit_diagonal : 0;
    double constant = on_diagonal ? a.shift : 0;
    if (a.mass != nullptr && slot >= 0) constant = a.shift * __ldg(a.mass + slot);
    value = fma(scale, slot >= 0 ? __ldg(values + slot) : absent, constant);
  });

  Check measuring(lane, work);
  measuring.measure_block(false);
  lane.eliminate(nullptr);
  const int result = measuring.judge_factors(
      check, [&](const Measures& m) { return check.judge(m, tables.order, n); });

  if (place < count) {
    if (Lane::lane() == 0) report_status(report, block, result);
    double* factors = all_factors + block * n * n;
    for_each_entry([&](double value, int position, bool on_diagonal) {
      if (position >= 0) factors[position] = on_diagonal ? reciprocal(value) : value;
    });
  }
  if (post.letters != nullptr) post_flags(post, *report.flags, result != block_status::kFactored);
}

struct ListShape {
  int size, groups;
  Squares::Kernel kernel;
};

template <int Edge, int Tile, int Residents>
constexpr ListShape kListShape{Edge * Tile, kListThreads / (Edge * Edge),
                               factor_listed_tiles<Edge, Tile, Residents>};

// These shapes have more lanes than those of factors.cu, because a block's latency counts for more
// here than the exchanges between its lanes.
constexpr ListShape kListShapes[] = {kListShape<2, 2, 16>, kListShape<2, 4, 12>,
                                     kListShape<4, 3, 12>, kListShape<4, 4, 10>,
                                     kListShape<4, 6, 6>,  kListShape<4, 8, 4>};

static_assert(std::rbegin(kListShapes)->size == kLargestSquare);

Tables<SquareTables> square_tables(const symbolic::Plan& plan, const Structure& structure) {
  return plan_tables<SquareTables>(plan, structure, [&](SquareTables& tables, TableUpload& upload) {
    const PatternView pattern = structure.pattern().host_view();
    std::vector<int> slot;
    for (const int j : plan.order) {
      for (const int i : plan.order) {
        const int entry = pattern.find(i, j);
        slot.push_back(entry < 0 ? -1 : pattern.first_slot(entry));
      }
    }
    tables.n = plan.size();
    upload.add(tables.order, plan.order);
    upload.add(tables.slot, slot);
  });
}

}  // namespace

bool Squares::can_hold(const symbolic::Plan& plan, const Structure& structure) {
  const std::vector<int>& start = structure.pattern().slot_start;
  const auto is_repeated = [](int first, int end) { return end - first > 1; };
  return plan.size() <= kLargestSquare &&
         std::adjacent_find(start.begin(), start.end(), is_repeated) == start.end();
}

Squares::Squares(const symbolic::Plan& plan, const Structure& structure)
    : tables(square_tables(plan, structure)),
      factors(structure.executor(), structure.shape().blocks, plan.size() * plan.size()) {
  const ListShape* shape = std::find_if(std::begin(kListShapes), std::end(kListShapes),
                                        [&](const ListShape& s) { return s.size >= plan.size(); });
  kernel = shape->kernel;
  blocks_per_thread_block = shape->groups;
}

Grid Squares::grid_for(int blocks) const {
  return {ceil_div(blocks, blocks_per_thread_block), kListThreads};
}

}  // namespace sungpu::cuda
