// LU for a batch so small that launching a kernel takes the host longer than running it takes the
// GPU. Both kernels are launched as graphs, and the factorisation posts its own result to the host.
// The solve is compiled for each size of block, and makes a single trip to memory before its
// arithmetic.
#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "batched/cuda/list_kernels.cuh"
#include "batched/cuda/tile_limit.hpp"
#include "batched/cuda/tiles/squares.cuh"
#include "core/cuda/graph_launch.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kSolveThreads = 128;
constexpr int kBitsOfUnknown = 4;
static_assert(kLargestForSmallBatch == 1 << kBitsOfUnknown);

// Returns the unknown of each pivot, with the first in the lowest bits. A table in memory would
// make the load of b wait for another load.
std::uint64_t packed_order(const symbolic::Plan& plan) {
  std::uint64_t order = 0;
  for (int k = plan.size() - 1; k >= 0; --k) order = order << kBitsOfUnknown | plan.order[k];
  return order;
}

// Solves by the two sweeps of solve.cuh.
//
// Lanes:   a group of lanes owns a block. Lane k holds the row and the unknown of pivot k.
// Surplus: a lane beyond the last row, or a group beyond the last block, repeats that one's work,
//          because the shuffles need the whole warp. It stores nothing.
template <int N>
__global__ void __launch_bounds__(kSolveThreads)
    solve_squares(std::uint64_t order, BatchShape shape, const double* factors, const int* statuses,
                  RightHandSides::Side side) {
  constexpr unsigned kLanes = lanes_for_square(N);
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * kSolveThreads + threadIdx.x;
  const int k = min(threadIdx.x % kLanes, N - 1);
  const std::int64_t block = min(thread / kLanes, static_cast<std::uint64_t>(shape.blocks - 1));
  const std::int64_t at = shape.at(block, order >> kBitsOfUnknown * k & kLargestForSmallBatch - 1);
  const double* row = factors + block * N * N + k;

  double v = side.b[at];
  const double inverse = row[k * N];
  double entry[N];
#pragma unroll
  for (int j = 0; j < N; ++j) entry[j] = row[j * N];
  const int status = __ldca(statuses + block);

  const auto step = [&](int j, bool is_pending) {
    v -= (is_pending ? entry[j] : 0) * __shfl_sync(kWholeWarp, v * inverse, j, kLanes);
  };
#pragma unroll
  for (int j = 0; j < N - 1; ++j) step(j, k > j);
#pragma unroll
  for (int j = N - 1; j > 0; --j) step(j, k < j);
  if (thread == block * kLanes + k) deliver(status, v * inverse, side.x + at);
}

using SolveKernel = decltype(&solve_squares<1>);

template <int... Index>
constexpr std::array<SolveKernel, sizeof...(Index)> solve_kernels(
    std::integer_sequence<int, Index...> /*indices*/) {
  return {solve_squares<Index + 1>...};
}
constexpr auto kSolveKernels =
    solve_kernels(std::make_integer_sequence<int, kLargestForSmallBatch>());

Grid solve_grid(BatchShape shape) {
  return {ceil_div(shape.blocks, kSolveThreads / lanes_for_square(shape.n)), kSolveThreads};
}

class SmallBatch final : public Factors {
 public:
  SmallBatch(SharedPlan shared_plan, const Structure& structure)
      : Factors(std::move(shared_plan)),
        executor_(structure.executor()),
        mailboxes_(Mailboxes::of(executor_->device())),
        all_blocks_{structure.shape().blocks},
        order_(packed_order(plan())),
        squares_(plan(), structure),
        tally_(executor_, 1),
        factor_(squares_.grid_for(all_blocks_.most), squares_.kernel),
        solve_(solve_grid(structure.shape()), kSolveKernels[plan().size() - 1]) {
    tally_.zero();
  }

  void factor(const MatrixView& a, Weights /*weights*/, FactorCheck check, Report report) override {
    queue(a, check, report, {});
  }

  std::optional<BatchFlags> factor_and_wait(const MatrixView& a, FactorCheck check,
                                            Report report) override {
    BatchFlags flags{};
    const bool is_done =
        mailboxes_.receive(&flags, sizeof flags, *executor_, [&](volatile Letter* letters) {
          queue(a, check, report, {letters, tally_.data()});
        });
    return is_done ? std::optional(flags) : std::nullopt;
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    for (const RightHandSides::Side& side : sides) {
      solve_(*executor_, order_, shape, squares_.factors.data(), statuses, side);
    }
  }

  std::size_t bytes() const override { return squares_.bytes() + tally_.bytes(); }

 private:
  void queue(const MatrixView& a, FactorCheck check, Report report, FlagsPost post) {
    if (setups_ < kSetupsForGraphs && ++setups_ == kSetupsForGraphs) {
      factor_.make_graph(*executor_);
      solve_.make_graph(*executor_);
    }
    factor_(*executor_, *squares_.tables, a, all_blocks_, check, squares_.factors.data(), report,
            post);
  }

  std::shared_ptr<Executor> executor_;
  Mailboxes& mailboxes_;
  BlockList all_blocks_;
  int setups_ = 0;
  std::uint64_t order_;
  Squares squares_;
  Buffer<unsigned long long> tally_;
  GraphLaunch<Squares::Kernel> factor_;
  GraphLaunch<SolveKernel> solve_;
};

}  // namespace

std::unique_ptr<Factors> make_small_batch(const SharedPlan& plan, const Structure& structure,
                                          Precision /*wanted*/) {
  if (plan->symmetric() || plan->size() > kLargestForSmallBatch ||
      !Squares::can_hold(*plan, structure)) {
    return nullptr;
  }
  return std::make_unique<SmallBatch>(plan, structure);
}

}  // namespace sungpu::cuda
