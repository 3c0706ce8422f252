// The repair of blocks, with a thread block for a team, or one thread for the smallest.
#include <algorithm>
#include <type_traits>

#include "cuda/kernel_families.hpp"
#include "repair/repaired_set.hpp"
#include "runtime/cuda.cuh"

namespace sungpu::cuda {
namespace {

using repair::Bid;
using repair::RepairedSet;

constexpr int kMostThreads = 256;

// See repair::Solo.
struct ThreadBlock {
  template <class Visit>
  __device__ static void stride(int first, int end, int step, const Visit& visit) {
    for (int k = first; k < end; k += step) visit(k);
  }
  template <class Visit>
  __device__ static void for_each(int begin, int end, const Visit& visit) {
    stride(begin + threadIdx.x, end, blockDim.x, visit);
  }
  template <class Visit>
  __device__ static void for_each_by_group(int begin, int end, const Visit& visit) {
    stride(begin + threadIdx.x / kWarp, end, blockDim.x / kWarp, visit);
  }
  template <class Visit>
  __device__ static void for_each_by_lane(int begin, int end, const Visit& visit) {
    stride(begin + threadIdx.x % kWarp, end, kWarp, visit);
  }

  __device__ static void sync() { __syncthreads(); }
  __device__ static bool leads_group() { return threadIdx.x % kWarp == 0; }
  __device__ static double sum_over_group(double value) { return sum_over_lanes(value, kWarp); }

  __device__ static bool leads() { return threadIdx.x == 0; }

  __device__ static std::uint64_t total(std::uint64_t own) {
    __shared__ unsigned long long sum;
    if (leads()) sum = 0;
    __syncthreads();
    atomicAdd(&sum, own);
    __syncthreads();
    own = sum;
    __syncthreads();
    return own;
  }

  __device__ static Bid best(Bid own) {
    __shared__ Bid of_warp[kMostThreads / kWarp];
    for (int step = kWarp / 2; step > 0; step /= 2) {
      own = own.against({__shfl_xor_sync(kWholeWarp, own.value, step),
                         __shfl_xor_sync(kWholeWarp, own.index, step)});
    }
    if (leads_group()) of_warp[threadIdx.x / kWarp] = own;
    __syncthreads();
    for (int warp = 0; warp < blockDim.x / kWarp; ++warp) own = own.against(of_warp[warp]);
    __syncthreads();
    return own;
  }
};

// Who repairs a block, and where.
enum class Venue { thread, chip, memory };

template <Venue Where>
struct Teams {
  static constexpr bool kSolo = Where == Venue::thread;
  using Block = repair::RepairedBlock<std::conditional_t<kSolo, repair::Solo, ThreadBlock>>;

  // Calls visit(record) for this team's share of the set, however many it holds by now.
  template <class Visit>
  __device__ static void share(const RepairedSet& set, const Visit& visit) {
    const std::int64_t each = kSolo ? blockDim.x : 1;
    for (std::int64_t k = blockIdx.x * each + (kSolo ? threadIdx.x : 0); k < set.count;
         k += gridDim.x * each) {
      visit(set.records[k]);
    }
  }

  __device__ static double* room() {
    extern __shared__ __align__(16) double shared[];
    __builtin_assume(shared != nullptr);
    return Where == Venue::chip ? shared : nullptr;
  }
};

template <Venue Where>
__global__ void __launch_bounds__(kMostThreads)
    factor_with_exchanges(const RepairedSet* set, const __grid_constant__ MatrixView a,
                          bool for_newton, int* verdicts) {
  using These = Teams<Where>;
  These::share(*set, [&](repair::Record record) {
    const int result = typename These::Block(a.pattern, *set, record)
                           .factor(a, record.block, for_newton, These::room());
    if (These::kSolo || threadIdx.x == 0) verdicts[record.block] = result;
  });
}

template <Venue Where>
__global__ void __launch_bounds__(kMostThreads)
    solve_with_exchanges(const RepairedSet* set, const __grid_constant__ PatternView pattern,
                         BatchShape shape, const int* verdicts,
                         const __grid_constant__ RightHandSides sides) {
  using These = Teams<Where>;
  These::share(*set, [&](repair::Record record) {
    if (verdicts[record.block] != verdict::kRepaired) return;
    typename These::Block(pattern, *set, record).solve(shape, record.block, sides, These::room());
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
                  bool for_newton, int* verdicts) {
  launch_teams(
      structure, blocks.count, 2 * structure.shape().n,
      ForEachVenue{factor_with_exchanges<Venue::thread>, factor_with_exchanges<Venue::chip>,
                   factor_with_exchanges<Venue::memory>},
      blocks.set, a, for_newton, verdicts);
}

void solve_repaired(const Structure& structure, RepairedBlocks blocks, const int* verdicts,
                    const RightHandSides& sides) {
  constexpr int kTeamsForAnyCount = 1024;
  const BatchShape shape = structure.shape();
  const int teams = blocks.count == RepairedBlocks::kAny ? std::min(shape.blocks, kTeamsForAnyCount)
                                                         : blocks.count;
  launch_teams(structure, teams, shape.n,
               ForEachVenue{solve_with_exchanges<Venue::thread>, solve_with_exchanges<Venue::chip>,
                            solve_with_exchanges<Venue::memory>},
               blocks.set, structure.pattern_view(), shape, verdicts, sides);
}

}  // namespace sungpu::cuda
