// The task-graph solve of a batch: it owns tables and work space, and queues the two sweeps.
#include <algorithm>

#include "cuda/bundle_task.cuh"
#include "cuda/kernel_families.hpp"
#include "cuda/strip_task.cuh"
#include "plan_tables.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kWarpsPerMultiprocessor = 16;  // what shared memory allows on an H100

// Thread block: one persistent warp, which draws tickets from one counter until none is left.
//               Consecutive tickets are the same task of consecutive systems.
// Progress:     a task waits only for earlier tickets, and only a running warp holds one. So the
//               earliest unfinished task never waits, however few warps the GPU has room for.
template <bool Forward>
__global__ void __launch_bounds__(kWarp, kWarpsPerMultiprocessor)
    run_tasks(const __grid_constant__ Sweep sweep) {
  __shared__ __align__(16) double room[kTaskRoom];
  const std::int64_t systems = std::int64_t{sweep.shape.blocks} * sweep.sides.count;
  const auto run = [](const auto& task) { Forward ? task.forward() : task.backward(); };
  for (;;) {
    const auto ticket = static_cast<std::int64_t>(
        __shfl_sync(kWholeWarp, lane() == 0 ? atomicAdd(sweep.ticket, 1) : 0, 0));
    if (ticket >= sweep.task_count * systems) return;
    const TaskContext context(sweep, sweep.tasks[ticket / systems], ticket % systems, room);
    const std::int64_t shift = Forward ? 0 : sweep.upper_shift;
    if (context.task.is_bundle()) {
      run(BundleTask(context, shift));
    } else {
      run(StripTask(context, shift));
    }
    __syncwarp();
  }
}

struct TaskList {
  const Task* tasks;
  std::int64_t count;
};

struct GraphTables {
  void build(const analysis::Plan& plan, TableUpload& upload) {
    const TaskGraph graph(plan);
    upload.add(forward.tasks, graph.forward);
    upload.add(backward.tasks, graph.backward);
    upload.add(sweep.order, plan.order);
    upload.add(sweep.border, graph.border);
    upload.add(sweep.term_start, graph.terms.start);
    upload.add(sweep.term, graph.terms.target);
    upload.add(sweep.bundle_tables, graph.bundle_tables);
    forward.count = static_cast<std::int64_t>(graph.forward.size());
    backward.count = static_cast<std::int64_t>(graph.backward.size());
    nodes = graph.nodes;
    sweep.factor_entries = plan.factor_entries();
    sweep.upper_shift = plan.upper_shift();
    sweep.work_size = plan.size() + static_cast<std::int64_t>(graph.border.size());
  }

  Sweep sweep;  // as far as the plan determines it
  TaskList forward, backward;
  int nodes;
};

class Sweeps final : public SolveKernels {
 public:
  Sweeps(const analysis::Plan& plan, const Structure& structure);

  void solve(BatchShape shape, const double* factors, const int* verdicts,
             const RightHandSides& sides) override;

  const char* name() const override { return "task graph"; }
  std::size_t bytes() const override { return tables_.bytes() + work_.bytes() + counters_.bytes(); }

 private:
  std::size_t counter_words(int sides) const;
  void make_room(int sides);

  std::shared_ptr<Executor> executor_;
  std::int64_t blocks_;
  std::int64_t resident_warps_;
  int sides_with_room_ = 0;
  Tables<GraphTables> tables_;
  Sweep sweep_;
  Buffer<double> work_;
  Buffer<unsigned long long> counters_;  // both tickets, then the nodes' counters for both sweeps
};

Sweeps::Sweeps(const analysis::Plan& plan, const Structure& structure)
    : executor_(structure.executor()),
      blocks_(structure.shape().blocks),
      resident_warps_(kWarpsPerMultiprocessor *
                      device_attribute(*executor_, cudaDevAttrMultiProcessorCount)),
      tables_(plan_tables<GraphTables>(
          plan, structure,
          [&](GraphTables& tables, TableUpload& upload) { tables.build(plan, upload); })),
      sweep_(tables_->sweep) {
  make_room(1);
}

std::size_t Sweeps::counter_words(int sides) const {
  static_assert(sizeof(unsigned long long) == 2 * sizeof(int));
  return 2 + tables_->nodes * blocks_ * sides;
}

// If either allocation fails, the room that there was remains.
void Sweeps::make_room(int sides) {
  Buffer<double> work(executor_, blocks_ * sides, sweep_.work_size);
  counters_ = Buffer<unsigned long long>(executor_, counter_words(sides));
  work_ = std::move(work);
  sides_with_room_ = sides;
}

void Sweeps::solve(BatchShape shape, const double* factors, const int* verdicts,
                   const RightHandSides& sides) {
  if (sides.count > sides_with_room_) make_room(sides.count);
  executor_->zero(counters_.data(), sizeof(unsigned long long) * counter_words(sides.count));
  sweep_.shape = shape;
  sweep_.factors = factors;
  sweep_.verdicts = verdicts;
  sweep_.work = work_.data();
  sweep_.sides = sides;

  const std::int64_t systems = blocks_ * sides.count;
  const auto queue = [&](auto kernel, const TaskList& list, int which) {
    sweep_.tasks = list.tasks;
    sweep_.task_count = list.count;
    sweep_.ticket = counters_.data() + which;
    sweep_.counters =
        reinterpret_cast<int*>(counters_.data() + 2) + which * tables_->nodes * systems;
    launch(*executor_, {std::min(resident_warps_, list.count * systems), kWarp}, kernel, sweep_);
  };
  queue(run_tasks<true>, tables_->forward, 0);
  queue(run_tasks<false>, tables_->backward, 1);
}

}  // namespace

std::unique_ptr<SolveKernels> make_task_graph_solve(const analysis::Plan& plan,
                                                    const Structure& structure) {
  return plan.tree ? std::make_unique<Sweeps>(plan, structure) : nullptr;
}

}  // namespace sungpu::cuda
