// The table of the GPU's kernels, with the rule for choosing each. The times in this file were
// measured on an H100, and are in ns per block.
#include <algorithm>
#include <cstdint>

#include "batched/cuda/tile_limit.hpp"
#include "factors/cuda/kernel_pairs.hpp"
#include "queued/kernel_table.hpp"

namespace sungpu::cuda {

// The functions that make the kernels are defined in batched/cuda/ and multifrontal/cuda/. Only
// this table calls them.

// These two functions make LU kernels for some tens to some hundreds of unknowns. The kernels treat
// the last `Tail` pivots as dense, and the earlier ones (the head) as sparse; see
// symbolic/head_tail.hpp. make_head_and_tail keeps the head in shared memory, and
// make_head_in_memory keeps it in global memory.
template <int Tail>
std::unique_ptr<Factors> make_head_and_tail(const SharedPlan& plan, const Structure& structure,
                                            Precision wanted);
MakeFactors make_head_in_memory;

// Returns the `Tail` for make_head_and_tail that a model of the kernels' times predicts to be
// fastest. It returns 0 if the tile kernels, which hold the whole block densely in registers, would
// be faster. It also returns 0 if no `Tail` is valid for the plan.
int fastest_tail(const symbolic::Plan& plan, const Structure& structure);

MakeFactors make_groups;        // a symmetric plan whose factors fit in shared memory
MakeFactors make_small_batch;   // LU up to 16 unknowns, with the least latency
MakeFactors make_single_tiles;  // LU up to 64 unknowns, in single precision

// Stores symmetric factors in the order of a solve's steps; see batched/cuda/mirrored/layout.hpp.
std::unique_ptr<Factors> make_repacked(const SharedPlan& plan, const Structure& structure,
                                       MakeFactorKernels* make_factor, Precision wanted);

MakeFactorKernels make_tile_factor;        // up to 64 unknowns, dense in registers
MakeFactorKernels make_dense_factor;       // needs a tree of fronts, and full factors
MakeFactorKernels make_multifrontal;       // needs a plan with a tree of fronts
MakeFactorKernels make_supernodal_factor;  // any plan

MakeSolveKernels make_listed_solve;      // sparse factors that fit in shared memory
MakeSolveKernels make_tile_solve;        // up to 64 unknowns
MakeSolveKernels make_task_graph_solve;  // needs a plan with a tree of fronts
MakeSolveKernels make_supernodal_solve;  // any plan

namespace {

bool always(const symbolic::Plan& /*plan*/, const Structure& /*structure*/, Precision /*wanted*/) {
  return true;
}

// The rule for make_small_batch. These are cycles with it, and then with the other tile kernels, in
// microseconds:
//   4,096 blocks of 11 unknowns: 41 and 54     4,096 of 16 unknowns: 54 and 64
// From 22 unknowns on, the kernels take longer than their launches, and starting early gains more.
bool is_limited_by_launches(const symbolic::Plan& /*plan*/, const Structure& structure,
                            Precision wanted) {
  constexpr std::int64_t kMostUnknowns = 1 << 16;
  return wanted == Precision::full && structure.shape().length() <= kMostUnknowns;
}

template <int Tail>
bool tail_is_fastest(const symbolic::Plan& plan, const Structure& structure, Precision /*wanted*/) {
  return fastest_tail(plan, structure) == Tail;
}

// The rule for make_head_in_memory, which is chosen only if two faster kernels do not apply. The
// multifrontal kernel is faster if the plan has a tree of fronts, and the tile kernel is faster if
// the block is small enough for it.
bool has_no_fronts(const symbolic::Plan& plan, const Structure& /*structure*/,
                   Precision /*wanted*/) {
  return !plan.tree && plan.size() > kLargestForTiles;
}

// The rule for make_dense_factor. The multifrontal kernels hold up to 128 unknowns on the chip.
// They also spread one block over the whole GPU, which pays for a few large blocks. These are the
// Setups of the dense kernels, and then of the multifrontal ones, in microseconds:
//   1 block of 256: 413 and 672     16 blocks of 512: 2,090 and 1,863
bool suits_dense_panels(const symbolic::Plan& plan, const Structure& structure,
                        Precision /*wanted*/) {
  return plan.size() > 128 && (plan.size() <= 384 || structure.shape().blocks >= plan.size() / 20);
}

// The rule for make_groups. The tile kernels are faster for up to 32 unknowns, for factors
// that are over half full, and for batches that leave most of the GPU idle. A group takes a round
// for each level of the elimination tree, and holds its shared memory meanwhile. Its time therefore
// grows as the entries times the levels, and that of the task graph as the entries alone.
bool suits_groups(const symbolic::Plan& plan, const Structure& structure, Precision /*wanted*/) {
  constexpr int kMostLevels = 200, kLeastBlocksForTiles = 2048;
  const std::int64_t n = plan.size();
  if (!plan.symmetric() || 4 * plan.factor_entries() > n * n) {
    return false;
  }
  if (n <= kLargestForTiles) return n > 32 && structure.shape().blocks >= kLeastBlocksForTiles;
  return plan.levels() <= kMostLevels;
}

bool wants_single(const symbolic::Plan& /*plan*/, const Structure& /*structure*/,
                  Precision wanted) {
  return wanted == Precision::single;
}

// The rule for make_listed_solve, whose kernel works through a precomputed list of the solve's
// multiply-adds (terms). Each pair below gives the time of that kernel, and then the time of the
// solve kernel that would run otherwise:
//   grid 6 x 6: 2.26 and 2.27     grid 16 x 16: 21 and 49    grid 22 x 22: 84 and 95
//   dense, n = 65: 29 and 23
// So the list is used only for small, sparse factors. Large factors leave shared memory for only a
// few warps, and dense factors gain nothing from a list.
bool has_sparse_factors(const symbolic::Plan& plan, const Structure& /*structure*/,
                        Precision /*wanted*/) {
  const std::int64_t n = plan.size();
  const std::int64_t entries = plan.factor_entries();
  const std::int64_t terms = (plan.symmetric() ? 2 : 1) * (entries - n);
  return n > 36 && entries <= 6'000 && terms <= n * n / 4;
}

// The rule for make_repacked, which has the only symmetric factors in single precision besides the
// groups'. Packing costs a pass over the factors. It pays for sparse ones, if there are enough
// blocks to give each multiprocessor a warp. Long columns need more blocks, because they suit the
// task graph better. These are cycles in microseconds a block, with it and with the task graph:
//   grid           mean column   128 blocks    192           256           384
//   64 x 64        19            16.1, 13.2    11.8, 11.8    9.4, 11.2     7.5, 10.5
//   16 x 16 x 16   67            62.1, 42.8    48.9, 41.5    41.8, 40.2    38.2, 41.5
bool suits_mirrored_solve(const symbolic::Plan& plan, const Structure& structure,
                          Precision wanted) {
  constexpr std::int64_t kLeastBlocks = 192, kLongestColumn = 100;
  const std::int64_t n = plan.size(), column = plan.mean_column();
  const bool has_enough_blocks = structure.shape().blocks >= std::max(kLeastBlocks, 4 * column);
  return wanted == Precision::single ||
         (n > kLargestForTiles && has_enough_blocks && 4 * plan.factor_entries() <= n * n &&
          column <= kLongestColumn);
}

template <MakeFactorKernels* MakeFactor>
std::unique_ptr<Factors> repacked(const SharedPlan& plan, const Structure& structure,
                                  Precision wanted) {
  return make_repacked(plan, structure, MakeFactor, wanted);
}

template <MakeFactorKernels* MakeFactor, MakeSolveKernels* MakeSolve>
std::unique_ptr<Factors> paired(const SharedPlan& plan, const Structure& structure,
                                Precision /*wanted*/) {
  return pair_kernels(plan, structure, MakeFactor, MakeSolve);
}

}  // namespace

const std::vector<Kernel>& kernel_table() {
  static const auto& table = *new std::vector<Kernel>{
      {"cuda tiles for a small batch", is_limited_by_launches, make_small_batch},
      {"cuda head on chip and tail up to 32", tail_is_fastest<32>, make_head_and_tail<32>},
      {"cuda head on chip and tail up to 40", tail_is_fastest<40>, make_head_and_tail<40>},
      {"cuda head on chip and tail up to 48", tail_is_fastest<48>, make_head_and_tail<48>},
      {"cuda head on chip and tail up to 64", tail_is_fastest<64>, make_head_and_tail<64>},
      {"cuda head on chip and tail up to 80", tail_is_fastest<80>, make_head_and_tail<80>},
      {"cuda head on chip and tail up to 96", tail_is_fastest<96>, make_head_and_tail<96>},
      {"cuda head on chip and tail up to 128", tail_is_fastest<128>, make_head_and_tail<128>},
      {"cuda head in memory and tail up to 128", has_no_fronts, make_head_in_memory},
      {"cuda dense panels, solve by task graph", suits_dense_panels,
       paired<make_dense_factor, make_task_graph_solve>},
      {"cuda groups of blocks", suits_groups, make_groups},
      {"cuda tiles, mirrored solve", suits_mirrored_solve, repacked<make_tile_factor>},
      {"cuda fronts, mirrored solve", suits_mirrored_solve, repacked<make_multifrontal>},
      {"cuda tiles in single precision", wants_single, make_single_tiles},
      {"cuda tiles, solve by listed terms", has_sparse_factors,
       paired<make_tile_factor, make_listed_solve>},
      {"cuda tiles", always, paired<make_tile_factor, make_tile_solve>},
      {"cuda fronts, solve by listed terms", has_sparse_factors,
       paired<make_multifrontal, make_listed_solve>},
      {"cuda fronts, solve by task graph", always,
       paired<make_multifrontal, make_task_graph_solve>},
      {"cuda supernodes", always, paired<make_supernodal_factor, make_supernodal_solve>},
  };
  return table;
}

}  // namespace sungpu::cuda
