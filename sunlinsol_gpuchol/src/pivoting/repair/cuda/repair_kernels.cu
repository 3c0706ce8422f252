// The GPU's kernels for repairing blocks, that is, for factoring and solving them with exchanges.
// The threads that work on one block are its *team*. A team is a thread block, or a single thread
// if the blocks are tiny.
#include <algorithm>
#include <cassert>
#include <type_traits>

#include "core/cuda/launch.cuh"
#include "core/cuda/staging.cuh"
#include "core/cuda/team.cuh"
#include "pivoting/repair/repair_kernels.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu::cuda {
namespace {

using repair::RepairedSet;

constexpr int kMostThreads = ThreadBlock::kMostThreads;

// The kinds of team: one thread, a thread block that works in shared memory, or a thread block that
// works in global memory.
enum class TeamKind { one_thread, on_chip, in_memory };

template <TeamKind Kind>
struct Teams {
  static constexpr bool kOneThread = Kind == TeamKind::one_thread;
  using Block = repair::RepairedBlock<std::conditional_t<kOneThread, OneThread, ThreadBlock>>;

  // Calls visit(record) for each repaired block that is assigned to this team of threads. The set's
  // size is read on the device, so a replayed CUDA graph sees the size that the latest Setup left.
  template <class Visit>
  __device__ static void share(const RepairedSet& set, const Visit& visit) {
    assert(blockDim.x % kWarp == 0 && blockDim.x <= kMostThreads);
    const std::int64_t each = kOneThread ? blockDim.x : 1;
    for (std::int64_t k = blockIdx.x * each + (kOneThread ? threadIdx.x : 0); k < set.count;
         k += gridDim.x * each) {
      visit(set.records[k]);
    }
  }

  __device__ static auto workspace() {
    extern __shared__ __align__(16) double shared[];
    if constexpr (Kind == TeamKind::on_chip) {
      return +shared;
    } else {
      return nullptr;
    }
  }
};

template <TeamKind Kind>
__global__ void __launch_bounds__(kMostThreads, 3)
    factor_with_exchanges(const RepairedSet* set, const __grid_constant__ MatrixView a,
                          bool for_newton, Report report) {
  using Team = Teams<Kind>;
  Team::share(*set, [&](repair::Record record) {
    const int result = typename Team::Block(a.pattern, *set, record)
                           .factor(a, record.block, for_newton, Team::workspace());
    if (!Team::kOneThread && threadIdx.x != 0) return;
    report.statuses[record.block] = result;
    if (result != block_status::kRepaired) report.flags->failed = 1;
  });
}

template <TeamKind Kind>
__global__ void __launch_bounds__(kMostThreads, 3)
    solve_with_exchanges(const RepairedSet* set, const __grid_constant__ PatternView pattern,
                         BatchShape shape, const int* statuses,
                         const __grid_constant__ RightHandSides sides) {
  using Team = Teams<Kind>;
  Team::share(*set, [&](repair::Record record) {
    if (statuses[record.block] != block_status::kRepaired) return;
    if (Kind == TeamKind::on_chip && threadIdx.x == 0) {
      // The other blocks' solve keeps the memory busy, so that every miss of the cache is slow.
      prefetch(set->reals + record.first_real, pattern.entries() + repair::dense_reals(pattern.n));
    }
    typename Team::Block(pattern, *set, record)
        .solve(shape, record.block, sides, Team::workspace());
  });
}

template <class Kernel>
struct KernelForEachKind {
  Kernel one_thread, on_chip, in_memory;
};
template <class Kernel>
KernelForEachKind(Kernel, Kernel, Kernel) -> KernelForEachKind<Kernel>;

template <class Kernel, class... Arguments>
void launch_teams(const Executor& executor, int n, int teams, int threads,
                  KernelForEachKind<Kernel> kernels, const Arguments&... arguments) {
  constexpr int kLargestForOneThread = 8;
  if (n <= kLargestForOneThread) {
    return launch(executor, {ceil_div<std::int64_t>(teams, kWarp), kWarp}, kernels.one_thread,
                  arguments...);
  }
  const std::size_t bytes = repair::dense_bytes(std::min(n, repair::kLargestDense));
  const bool fits =
      n <= repair::kLargestDense && bytes <= grant_shared_memory(executor, kernels.on_chip);
  // A few blocks leave the GPU mostly idle, so they get more threads to shorten the wait.
  constexpr int kFew = 512;
  if (teams <= kFew) threads *= 4;
  launch(executor,
         {teams, ceil_div(std::min(kMostThreads, threads), kWarp) * kWarp, fits ? bytes : 0},
         fits ? kernels.on_chip : kernels.in_memory, arguments...);
}

}  // namespace

void repair_small(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                  bool for_newton, Report report) {
  const int n = structure.shape().n;
  launch_teams(*structure.executor(), n, blocks.count, 2 * n,
               KernelForEachKind{factor_with_exchanges<TeamKind::one_thread>,
                                 factor_with_exchanges<TeamKind::on_chip>,
                                 factor_with_exchanges<TeamKind::in_memory>},
               blocks.set, a, for_newton, report);

  // Two kernels share a multiprocessor only if they divide its memory alike between cache and
  // shared memory. The solve for these blocks runs beside that for the others, which may take it
  // all.
  const DeviceScope scope(structure.executor()->device());
  check(cudaFuncSetAttribute(solve_with_exchanges<TeamKind::on_chip>,
                             cudaFuncAttributePreferredSharedMemoryCarveout,
                             cudaSharedmemCarveoutMaxShared),
        "prefer shared memory");
}

void solve_repaired(const Structure& structure, const Executor& executor, RepairedBlocks blocks,
                    const int* statuses, const RightHandSides& sides) {
  constexpr int kTeamsForAnyCount = 1024;
  const BatchShape shape = structure.shape();
  const int teams = blocks.count == RepairedBlocks::kAny ? std::min(shape.blocks, kTeamsForAnyCount)
                                                         : blocks.count;
  launch_teams(executor, shape.n, teams, shape.n,
               KernelForEachKind{solve_with_exchanges<TeamKind::one_thread>,
                                 solve_with_exchanges<TeamKind::on_chip>,
                                 solve_with_exchanges<TeamKind::in_memory>},
               blocks.set, structure.pattern_view(), shape, statuses, sides);
}

}  // namespace sungpu::cuda
