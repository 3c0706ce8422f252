// The repair of blocks, with a thread block for a team, or one thread for the smallest.
#include <algorithm>
#include <type_traits>

#include "core/cuda/launch.cuh"
#include "core/cuda/team.cuh"
#include "pivoting/repair/repair_kernels.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu::cuda {
namespace {

using repair::RepairedSet;

constexpr int kMostThreads = ThreadBlock::kMostThreads;

// Who repairs a block, and where.
enum class Venue { thread, chip, memory };

template <Venue Where>
struct Teams {
  static constexpr bool kOneThread = Where == Venue::thread;
  using Block = repair::RepairedBlock<std::conditional_t<kOneThread, OneThread, ThreadBlock>>;

  // Calls visit(record) for this team's share of the set, however many it holds by now.
  template <class Visit>
  __device__ static void share(const RepairedSet& set, const Visit& visit) {
    const std::int64_t each = kOneThread ? blockDim.x : 1;
    for (std::int64_t k = blockIdx.x * each + (kOneThread ? threadIdx.x : 0); k < set.count;
         k += gridDim.x * each) {
      visit(set.records[k]);
    }
  }

  __device__ static double* workspace() {
    extern __shared__ __align__(16) double shared[];
    __builtin_assume(shared != nullptr);
    return Where == Venue::chip ? shared : nullptr;
  }
};

template <Venue Where>
__global__ void __launch_bounds__(kMostThreads)
    factor_with_exchanges(const RepairedSet* set, const __grid_constant__ MatrixView a,
                          bool for_newton, int* statuses) {
  using These = Teams<Where>;
  These::share(*set, [&](repair::Record record) {
    const int result = typename These::Block(a.pattern, *set, record)
                           .factor(a, record.block, for_newton, These::workspace());
    if (These::kOneThread || threadIdx.x == 0) statuses[record.block] = result;
  });
}

template <Venue Where>
__global__ void __launch_bounds__(kMostThreads)
    solve_with_exchanges(const RepairedSet* set, const __grid_constant__ PatternView pattern,
                         BatchShape shape, const int* statuses,
                         const __grid_constant__ RightHandSides sides) {
  using These = Teams<Where>;
  These::share(*set, [&](repair::Record record) {
    if (statuses[record.block] != block_status::kRepaired) return;
    typename These::Block(pattern, *set, record)
        .solve(shape, record.block, sides, These::workspace());
  });
}

template <class Kernel>
struct ForEachVenue {
  Kernel thread, chip, memory;
};
template <class Kernel>
ForEachVenue(Kernel, Kernel, Kernel) -> ForEachVenue<Kernel>;

template <class Kernel, class... Arguments>
void launch_teams(const Structure& structure, int teams, int threads, ForEachVenue<Kernel> kernels,
                  const Arguments&... arguments) {
  constexpr int kLargestForOneThread = 8;
  const Executor& executor = *structure.executor();
  const int n = structure.shape().n;
  if (n <= kLargestForOneThread) {
    return launch(executor, {ceil_div<std::int64_t>(teams, kWarp), kWarp}, kernels.thread,
                  arguments...);
  }
  const std::size_t bytes = repair::dense_bytes(std::min(n, repair::kLargestDense));
  const bool fits =
      n <= repair::kLargestDense && bytes <= grant_shared_memory(executor, kernels.chip);
  launch(executor,
         {teams, ceil_div(std::min(kMostThreads, threads), kWarp) * kWarp, fits ? bytes : 0},
         fits ? kernels.chip : kernels.memory, arguments...);
}

}  // namespace

void repair_small(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                  bool for_newton, int* statuses) {
  launch_teams(
      structure, blocks.count, 2 * structure.shape().n,
      ForEachVenue{factor_with_exchanges<Venue::thread>, factor_with_exchanges<Venue::chip>,
                   factor_with_exchanges<Venue::memory>},
      blocks.set, a, for_newton, statuses);
}

void solve_repaired(const Structure& structure, RepairedBlocks blocks, const int* statuses,
                    const RightHandSides& sides) {
  constexpr int kTeamsForAnyCount = 1024;
  const BatchShape shape = structure.shape();
  const int teams = blocks.count == RepairedBlocks::kAny ? std::min(shape.blocks, kTeamsForAnyCount)
                                                         : blocks.count;
  launch_teams(structure, teams, shape.n,
               ForEachVenue{solve_with_exchanges<Venue::thread>, solve_with_exchanges<Venue::chip>,
                            solve_with_exchanges<Venue::memory>},
               blocks.set, structure.pattern_view(), shape, statuses, sides);
}

}  // namespace sungpu::cuda
