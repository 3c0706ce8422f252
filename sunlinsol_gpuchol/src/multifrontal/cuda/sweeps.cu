// Solves a batch by the task graph of task_graph.hpp. The host code owns the tables and the
// workspace, and queues one launch for each sweep.
#include <algorithm>
#include <vector>

#include "factors/cuda/kernel_pairs.hpp"
#include "factors/plan_tables.hpp"
#include "multifrontal/cuda/bundle_task.cuh"
#include "multifrontal/cuda/strip_task.cuh"

namespace sungpu::cuda {
namespace {

constexpr int kWarpsPerMultiprocessor = 16;  // as many as an H100 has shared memory for

// Thread block: one persistent warp, which takes numbers (*tickets*) from a global counter until
//               all tasks are taken. A ticket selects one task for one block and one right-hand
//               side. Consecutive tickets select the same task for the next right-hand side or
//               block.
// Progress:     a task waits only for tasks with earlier tickets, and only a running warp holds a
//               ticket. The earliest unfinished task therefore never waits, so the kernel cannot
//               deadlock, however few warps are resident.
// Order:        the backward sweep may start early. Its first tasks then load their factors, and
//               wait for the forward sweep only before they read y.
template <bool Forward>
__global__ void __launch_bounds__(kWarp, at_most_resident(kWarp, kWarpsPerMultiprocessor))
    run_tasks(const __grid_constant__ Sweep sweep) {
  __shared__ __align__(16) double workspace[kTaskWorkspace];
  __shared__ Task task;  // A strip has no registers to spare for it.
  const std::int64_t systems = std::int64_t{sweep.shape.blocks} * sweep.sides.count;
  const auto run = [](const auto& task) { Forward ? task.forward() : task.backward(); };
  if (Forward) admit_next_kernel();
  for (;;) {
    const auto drawn = __shfl_sync(kWholeWarp, lane() == 0 ? atomicAdd(sweep.ticket, 1) : 0, 0);
    const std::int64_t ticket = static_cast<std::int64_t>(drawn) - kUnset;
    if (ticket >= sweep.task_count * systems) return;
    if (lane() == 0) task = sweep.tasks[ticket / systems];
    __syncwarp();
    const TaskContext context(sweep, task, ticket % systems, workspace);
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
  void build(const symbolic::Plan& plan, TableUpload& upload) {
    const TaskGraph graph(plan);
    upload.add(forward.tasks, graph.forward);
    upload.add(backward.tasks, graph.backward);
    upload.add(sweep.order, plan.order);
    upload.add(sweep.boundary, graph.boundary);
    upload.add(sweep.terms, graph.terms);
    upload.add(sweep.more_terms, graph.more_terms);
    upload.add(sweep.bundle_tables, graph.bundle_tables);
    forward.count = static_cast<std::int64_t>(graph.forward.size());
    backward.count = static_cast<std::int64_t>(graph.backward.size());
    sweep.factor_entries = plan.factor_entries();
    sweep.upper_shift = plan.upper_shift();
    sweep.work_size = static_cast<std::int64_t>(2 * plan.order.size() + graph.boundary.size());
  }

  Sweep sweep;  // only the members that depend on the plan alone are set
  TaskList forward, backward;
};

class Sweeps final : public SolveKernels {
 public:
  Sweeps(const symbolic::Plan& plan, const Structure& structure)
      : executor_(structure.executor()),
        early_(*executor_),
        blocks_(structure.shape().blocks),
        resident_warps_(kWarpsPerMultiprocessor *
                        device_attribute(*executor_, cudaDevAttrMultiProcessorCount)),
        tables_(plan_tables<GraphTables>(plan, structure)),
        sweep_(tables_->sweep) {
    // Prefetching gains 6% for one matrix, and loses 15% for a batch that keeps the memory busy.
    sweep_.prefetches = blocks_ * kWarpsPerMultiprocessor < resident_warps_;
    add_workspace(1);
  }

  void solve(BatchShape shape, const double* factors, const int* statuses,
             const RightHandSides& sides) override {
    const bool capturing = executor_->capturing();
    if (sides.count > workspaces_.back().sides) {
      require(!capturing, "a graph cannot allocate workspace for ", sides.count,
              " right-hand sides; solve that many once before the capture");
      add_workspace(sides.count);
    }
    Workspace& workspace = workspaces_.back();
    workspace.captured |= capturing;
    double* memory = workspace.memory.data();
    unset(*executor_, memory, sizeof(double) * workspace_size(sides.count));
    sweep_.shape = shape;
    sweep_.factors = factors;
    sweep_.statuses = statuses;
    sweep_.work = memory + kTicketWords;
    sweep_.sides = sides;

    const std::int64_t systems = blocks_ * sides.count;
    const auto queue = [&](bool forward) {
      const TaskList& list = forward ? tables_->forward : tables_->backward;
      sweep_.tasks = list.tasks;
      sweep_.task_count = list.count;
      sweep_.ticket = reinterpret_cast<unsigned long long*>(memory) + (forward ? 0 : 1);
      const Grid grid{std::min(resident_warps_, list.count * systems), kWarp};
      forward ? launch(*executor_, grid, run_tasks<true>, sweep_)
              : launch(*executor_, early_.if_allowed(grid, *executor_), run_tasks<false>, sweep_);
    };
    queue(true);
    queue(false);
  }

  std::size_t bytes() const override {
    std::size_t total = tables_.bytes();
    for (const Workspace& kept : workspaces_) total += kept.memory.bytes();
    return total;
  }

 private:
  struct Workspace {
    int sides;
    Buffer<double> memory;
    bool captured = false;
  };

  // A workspace starts with each sweep's counter of tickets, in a cache line of their own.
  // `Sweep::work` follows.
  static constexpr int kTicketWords = 16;
  std::size_t workspace_size(int sides) const {
    return kTicketWords + blocks_ * sides * sweep_.work_size;
  }

  // Adds a workspace for `sides` right-hand sides. The previous workspace is freed only afterwards,
  // so it stays valid if an allocation fails. It is not freed if a captured CUDA graph uses it.
  void add_workspace(int sides) {
    workspaces_.push_back({sides, Buffer<double>(executor_, workspace_size(sides))});
    if (workspaces_.size() > 1 && !workspaces_.end()[-2].captured) {
      workspaces_.erase(workspaces_.end() - 2);
    }
  }

  std::shared_ptr<Executor> executor_;
  EarlyStart early_;
  std::int64_t blocks_;
  std::int64_t resident_warps_;
  Tables<GraphTables> tables_;
  Sweep sweep_;

  // The last workspace is the largest, and the one in use. An earlier one is kept only if a
  // captured CUDA graph may still use it.
  std::vector<Workspace> workspaces_;
};

}  // namespace

std::unique_ptr<SolveKernels> make_task_graph_solve(const symbolic::Plan& plan,
                                                    const Structure& structure) {
  return plan.tree ? std::make_unique<Sweeps>(plan, structure) : nullptr;
}

}  // namespace sungpu::cuda
