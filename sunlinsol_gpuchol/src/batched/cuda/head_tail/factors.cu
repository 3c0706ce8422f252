// The host code of the kernels for a sparse head and a dense tail. It lists the sizes for which
// they are compiled, chooses among those sizes, and launches the kernels.
#include <algorithm>
#include <cmath>

#include "batched/cuda/head_tail/factor.cuh"
#include "batched/cuda/head_tail/solve.cuh"
#include "batched/cuda/list_kernels.cuh"
#include "batched/cuda/tile_limit.hpp"
#include "factors/factors.hpp"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace {

template <class Index>
struct Shape {
  int edge, tile;
  void (*kernel)(HeadTailJob<Index>);

  int threads() const { return edge * edge; }
  int tail() const { return edge * tile; }
  WorkspaceLayout workspace(const symbolic::Plan& plan, const Structure& structure) const {
    return WorkspaceLayout::of(plan, structure.pattern().host_view(), edge, tile,
                               kWorkspaceOnChip<Index>);
  }

  // The bytes of the whole workspace, which can be more than shared memory holds.
  std::size_t shared_bytes(const symbolic::Plan& plan, const Structure& structure) const {
    return sizeof(double) * workspace(plan, structure).values();
  }
};

// Residents is the number of thread blocks that must fit on a multiprocessor at once. It limits the
// registers that the compiler may use.
template <class Index, int Edge, int Tile, int Residents>
constexpr Shape<Index> kShape{Edge, Tile, factor_head_and_tail<Index, Edge, Tile, Residents>};

using OnChip = std::uint16_t;
using InMemory = std::uint32_t;

// The shapes that are compiled with their workspace in shared memory. A shape's dense tail has
// Edge * Tile pivots. More shapes are not worth compiling: adding tails of 24 and 56 pivots, or
// using 256 threads for tails of up to 64, gained at most 4% on any chemical mechanism.
constexpr Shape<OnChip> kOnChip[] = {kShape<OnChip, 8, 4, 12>, kShape<OnChip, 8, 5, 8>,
                                     kShape<OnChip, 8, 6, 6>,  kShape<OnChip, 8, 8, 4>,
                                     kShape<OnChip, 16, 5, 2>, kShape<OnChip, 16, 6, 2>,
                                     kShape<OnChip, 16, 8, 1>};

// The kernel of the smallest tail has few registers, so that many small blocks run at once. This
// one takes its place where shared memory holds only a few blocks anyway.
constexpr int kFewResidents = 6;
constexpr Shape<OnChip> kWithLongHead = kShape<OnChip, 8, 4, kFewResidents>;

constexpr Shape<InMemory> kInMemory = kShape<InMemory, 16, 8, 1>;

// The most updates that eliminating the sparse head may take when the workspace spills into device
// memory. The tables list every update, and this limit keeps them within 16 MiB, and the time to
// build them within some tenths of a second.
constexpr std::int64_t kMostUpdates = 1 << 20;

// Returns how many thread blocks of this shape fit on a multiprocessor at once, which may be 0.
template <class Index>
int residents(const Shape<Index>& shape, std::size_t shared_bytes, const Executor& executor) {
  if (shared_bytes > grant_shared_memory(executor, shape.kernel)) return 0;
  const DeviceScope scope(executor.device());
  int count = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, shape.kernel, shape.threads(),
                                                      shared_bytes),
        "query a kernel");
  return count;
}

// Estimates the time of a Setup on an H100, in ns for each block. The coefficients are fitted to
// timings of chemical mechanisms and of dense blocks. A thread block spends most of its time
// waiting. The wait grows with the head's steps of updates, with the panels that the tensor cores
// multiply, and with the tail's pivots. The `residents` thread blocks on a multiprocessor overlap
// their waits, but each additional thread block helps less than the one before.
double estimate(const Shape<OnChip>& shape, const symbolic::Plan& plan, int residents) {
  const symbolic::HeadAndTail split(plan, shape.tail());
  const bool wide = shape.threads() > 64;
  const double steps =
      split.levels() + 1.0 * split.update_count() / (kUpdatesForEachThread * shape.threads());
  const double panels = 1.0 * split.reaching().size() / kPanelPivots;
  const double wait = (wide ? 2 : 1.2) * steps + (wide ? 0.5 : 0.3) * shape.tile * panels +
                      (wide ? 1.4 : 1.0) * split.tail().size() +
                      (wide ? 0.005 : 0.012) * plan.factor_entries() + 25;
  return wait * (1.0 / residents + 0.06);
}

// Estimates the time of a Setup with the kernels of batched/cuda/tiles/, in ns for each block of n
// unknowns. The result is infinite if the block is too large for those kernels.
double estimate_for_tiles(int n) {
  const int padded = ceil_div(n, 8) * 8;
  return n <= kLargestForTiles ? 1e-4 * padded * padded * padded : HUGE_VAL;
}

// Holds a result of fastest_tail(), or the number of the head's updates. It is cached by
// plan_tables(), so that later solvers of the same pattern need not compute it again.
struct Choice {
  std::int64_t number;
};

// Returns whether these kernels can handle the plan, and its indices fit the bits that the tables
// have for them.
bool can_pack(const symbolic::Plan& plan, const Structure& structure) {
  constexpr int kMostValues = kMostPositions - 4 * PackedTerm::kMostUnknowns;
  return !plan.symmetric() && plan.size() > kOnChip[0].tail() &&
         plan.size() <= PackedTerm::kMostUnknowns &&
         plan.factor_entries() + structure.pattern().slots() < kMostValues;
}

template <class Index>
class HeadTailFactors final : public Factors, public ListKernels {
 public:
  HeadTailFactors(SharedPlan shared_plan, const Structure& structure, const Shape<Index>& shape,
                  Precision precision)
      : Factors(std::move(shared_plan)),
        shape_(shape),
        single_(precision == Precision::single),
        executor_(structure.executor()),
        early_(*executor_),
        blocks_(structure.shape().blocks),
        blocks_at_once_(blocks_),
        shared_bytes_(std::min(shape.shared_bytes(plan(), structure),
                               grant_shared_memory(*executor_, shape.kernel))),
        resident_(residents(shape, shared_bytes_, *executor_) *
                  device_attribute(*executor_, cudaDevAttrMultiProcessorCount)),
        tables_(plan_tables<HeadTailTables<Index>>(
            plan(), structure,
            [&](HeadTailTables<Index>& tables, TableUpload& upload) {
              tables.build(plan(), structure.pattern().host_view(), shape.edge, shape.tile,
                           static_cast<int>(shared_bytes_ / sizeof(double)), upload);
            },
            shape.tail())),
        factors_(executor_, blocks_,
                 single_ ? sizeof(float) * tables_->packed.template length<float>()
                         : sizeof(double) * tables_->packed.template length<double>()) {
    if (tables_->workspace.spilled == 0) return;
    blocks_at_once_ = std::min(blocks_, resident_);
    spills_ = Buffer<double>(executor_, blocks_at_once_, tables_->workspace.spilled);
  }

  void factor(const MatrixView& a, Weights weights, FactorCheck check, Report report) override {
    factor(a, BlockList{blocks_}, weights, check, report);
  }

  void factor(const MatrixView& a, BlockList list, Weights weights, FactorCheck check,
              Report report) override {
    HeadTailJob<Index> job{*tables_, a, weights, check, report, list};
    job.look_ahead = resident_;
    job.spills = spills_.data();
    job.all_factors = factors_.data();
    job.check.single = single_;
    for (; job.first < list.most; job.first += blocks_at_once_) {
      const Grid grid{std::min<std::int64_t>(blocks_at_once_, list.most - job.first),
                      shape_.threads(), shared_bytes_};
      launch(*executor_, grid, shape_.kernel, job);
    }
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    single_ ? solve_in<float>(shape, statuses, sides) : solve_in<double>(shape, statuses, sides);
  }

  StoredFactors stored() const override {
    return {single_ ? StoredFactors::Layout::packed_single : StoredFactors::Layout::packed,
            factors_.data(),
            tables_->packed,
            nullptr,
            0,
            {},
            {}};
  }

  Precision precision() const override { return single_ ? Precision::single : Precision::full; }

  std::size_t bytes() const override {
    return tables_.bytes() + factors_.bytes() + spills_.bytes();
  }

 private:
  template <class Real>
  void solve_in(BatchShape shape, const int* statuses, const RightHandSides& sides) const {
    const Grid grid{std::int64_t{shape.blocks} * sides.count, kWarp,
                    sizeof(double) * tables_->packed.work_values()};
    launch(*executor_, early_.if_allowed(grid, *executor_), solve_packed<Real>, tables_->packed,
           shape, reinterpret_cast<const Real*>(factors_.data()), statuses, sides);
  }

  const Shape<Index>& shape_;
  bool single_;
  std::shared_ptr<Executor> executor_;
  EarlyStart early_;
  int blocks_, blocks_at_once_;
  std::size_t shared_bytes_;
  int resident_;  // the thread blocks that the GPU runs at once
  Tables<HeadTailTables<Index>> tables_;
  Buffer<std::byte> factors_;
  Buffer<double> spills_;
};

// Returns the tail of the fastest shape, or 0 if none fits or if the tile kernels are `rivals` and
// would be faster still.
int tail_of_fastest_shape(const symbolic::Plan& plan, const Structure& structure, bool rivals) {
  if (!can_pack(plan, structure)) return 0;
  const auto choose = [&](Choice& fastest, TableUpload&) {
    double least = rivals ? estimate_for_tiles(plan.size()) : HUGE_VAL;
    for (const Shape<OnChip>& shape : kOnChip) {
      const int count =
          residents(shape, shape.shared_bytes(plan, structure), *structure.executor());
      const double time = count > 0 ? estimate(shape, plan, count) : HUGE_VAL;
      if (time >= least) continue;
      least = time;
      fastest.number = shape.tail();
    }
  };
  return plan_tables<Choice>(plan, structure, choose, rivals ? 1 : 0)->number;
}

std::unique_ptr<HeadTailFactors<OnChip>> with_tail(int tail, const SharedPlan& plan,
                                                   const Structure& structure, Precision wanted) {
  if (!can_pack(*plan, structure)) return nullptr;
  const Shape<OnChip>* shape =
      std::find_if(std::begin(kOnChip), std::end(kOnChip),
                   [&](const Shape<OnChip>& candidate) { return candidate.tail() == tail; });
  const int count = residents(*shape, shape->shared_bytes(*plan, structure), *structure.executor());
  if (count == 0) return nullptr;
  if (tail == kWithLongHead.tail() && count <= kFewResidents) shape = &kWithLongHead;
  return std::make_unique<HeadTailFactors<OnChip>>(plan, structure, *shape, wanted);
}

std::unique_ptr<HeadTailFactors<InMemory>> with_head_in_memory(const SharedPlan& plan,
                                                               const Structure& structure,
                                                               Precision wanted) {
  if (!can_pack(*plan, structure)) return nullptr;
  const auto count_updates = [&](Choice& made, TableUpload&) {
    made.number = symbolic::HeadAndTail(*plan, kInMemory.tail()).update_count();
  };
  if (plan_tables<Choice>(*plan, structure, count_updates)->number > kMostUpdates) return nullptr;

  // The pivots and the border never spill.
  const WorkspaceLayout workspace = kInMemory.workspace(*plan, structure);
  const std::size_t least_bytes = sizeof(double) * (workspace.values() - workspace.diagonal);
  if (residents(kInMemory, least_bytes, *structure.executor()) == 0) return nullptr;
  return std::make_unique<HeadTailFactors<InMemory>>(plan, structure, kInMemory, wanted);
}

}  // namespace

int fastest_tail(const symbolic::Plan& plan, const Structure& structure) {
  return tail_of_fastest_shape(plan, structure, true);
}

template <int Tail>
std::unique_ptr<Factors> make_head_and_tail(const SharedPlan& plan, const Structure& structure,
                                            Precision wanted) {
  return with_tail(Tail, plan, structure, wanted);
}

template MakeFactors make_head_and_tail<32>;
template MakeFactors make_head_and_tail<40>;
template MakeFactors make_head_and_tail<48>;
template MakeFactors make_head_and_tail<64>;
template MakeFactors make_head_and_tail<80>;
template MakeFactors make_head_and_tail<96>;
template MakeFactors make_head_and_tail<128>;

std::unique_ptr<Factors> make_head_in_memory(const SharedPlan& plan, const Structure& structure,
                                             Precision wanted) {
  return with_head_in_memory(plan, structure, wanted);
}

std::unique_ptr<ListKernels> make_head_and_tail_for_lists(const SharedPlan& plan,
                                                          const Structure& structure,
                                                          Precision wanted) {
  const int tail = tail_of_fastest_shape(*plan, structure, false);
  if (tail == 0) return with_head_in_memory(plan, structure, wanted);
  return with_tail(tail, plan, structure, wanted);
}

}  // namespace sungpu::cuda
