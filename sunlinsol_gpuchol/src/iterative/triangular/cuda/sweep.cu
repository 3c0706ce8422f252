#include "iterative/triangular/cuda/sweep.cuh"

#include <algorithm>
#include <optional>
#include <vector>

#include "iterative/triangular/cuda/column_solve.cuh"
#include "iterative/triangular/cuda/cusparse_leaf.cuh"
#include "iterative/triangular/cuda/row_solves.cuh"

namespace sungpu::cuda {
namespace {

using triangular::Leaf;
using triangular::Level;
using triangular::Schedule;

// Whether the leaf's kernel takes its work from a counter, with draw_in_order() of waiting.cuh.
bool draws_tasks(const Leaf& leaf) {
  return leaf.method == SUNGPUTRIANGLE_SYNC_FREE || leaf.method == SUNGPUTRIANGLE_SYNC_FREE_ATOMIC;
}

// Whether the leaf's method needs subtract_strip to run first. That kernel handles the *strip*: the
// entries that multiply unknowns of earlier leaves. The other methods handle the strip together
// with the rest of each row, which saves a pass.
bool has_separate_strip(const Leaf& leaf) {
  return leaf.method == SUNGPUTRIANGLE_ON_CHIP || leaf.method == SUNGPUTRIANGLE_SYNC_FREE_ATOMIC ||
         leaf.method == SUNGPUTRIANGLE_CUSPARSE;
}

void find_leaf_starts(const Primitives& run, triangular::ScheduleView t, Span nodes, int* starts) {
  run.for_each(nodes.size(), [=] __device__(int k) {
    const int rank = nodes.first + k;
    starts[rank] = first_at_least(t.column, t.start[rank], t.start[rank + 1], nodes.first);
  });
}

class LeafSweep final : public triangular::Sweep {
 public:
  LeafSweep(const Primitives& run, const Schedule& schedule, std::vector<Leaf> leaves)
      : run_(run),
        schedule_(schedule),
        leaves_(std::move(leaves)),
        work_(run.executor,
              schedule.nodes() + std::count_if(leaves_.begin(), leaves_.end(), draws_tasks)),
        first_unset_(schedule.nodes()) {
    if (std::any_of(leaves_.begin(), leaves_.end(), has_separate_strip)) {
      leaf_start_ = Buffer<int>(run.executor, schedule.nodes());
    }
    for (const Leaf& leaf : leaves_) prepare(leaf);
  }

  void refresh() override {
    for (CusparseLeaf& leaf : by_cusparse_) leaf.refresh(substitution({}));
  }

  void solve(const triangular::Unknowns& unknowns) override {
    const Executor& executor = *run_.executor;
    const Substitution s = substitution(unknowns);
    if (!grids_.empty()) {
      unset(executor, s.solution + first_unset_, sizeof(double) * (work_.size() - first_unset_));
    }
    const auto counter = [&](int k) { return reinterpret_cast<int*>(s.solution + s.t.nodes + k); };
    int drawing = 0;
    auto by_cusparse = by_cusparse_.begin();
    for (const Leaf& leaf : leaves_) {
      const Span tasks = tasks_of(leaf);
      const Span nodes = nodes_of(leaf);
      if (has_separate_strip(leaf)) {
        launch(executor, warp_grid(tasks.size()), subtract_strip, s, tasks);
      }
      switch (leaf.method) {
        case SUNGPUTRIANGLE_LEVEL_THREAD: solve_levels<1>(s, leaf); break;
        case SUNGPUTRIANGLE_LEVEL_WARP: solve_levels<kWarp>(s, leaf); break;
        case SUNGPUTRIANGLE_SYNC_FREE:
          launch(executor, grids_[drawing], solve_sync_free, s, tasks, counter(drawing));
          break;
        case SUNGPUTRIANGLE_ON_CHIP:
          launch(executor, {1, kChipThreads, sizeof(double) * nodes.size()}, solve_on_chip, s,
                 tasks, nodes);
          break;
        case SUNGPUTRIANGLE_SYNC_FREE_ATOMIC:
          (*by_columns_)(s, nodes, grids_[drawing], counter(drawing));
          break;
        case SUNGPUTRIANGLE_CUSPARSE: by_cusparse++->solve(s); break;
        default: launch(executor, warp_grid(tasks.size()), solve_diagonal, s, tasks);
      }
      if (draws_tasks(leaf)) ++drawing;
    }
  }

  const std::vector<Leaf>& leaves() const override { return leaves_; }

  std::size_t bytes() const override {
    std::size_t total =
        work_.bytes() + leaf_start_.bytes() + (by_columns_ ? by_columns_->bytes() : 0);
    for (const CusparseLeaf& leaf : by_cusparse_) total += leaf.bytes();
    return total;
  }

 private:
  void prepare(const Leaf& leaf) {
    const Span nodes = nodes_of(leaf);
    if (has_separate_strip(leaf))
      find_leaf_starts(run_, schedule_.view(), nodes, leaf_start_.data());
    if (leaf.method == SUNGPUTRIANGLE_CUSPARSE) {
      by_cusparse_.emplace_back(run_, substitution({}), nodes);
    }
    if (!draws_tasks(leaf)) return;

    const bool by_rows = leaf.method == SUNGPUTRIANGLE_SYNC_FREE;
    if (by_rows) first_unset_ = std::min(first_unset_, nodes.first);
    if (!by_rows && !by_columns_) by_columns_.emplace(run_, schedule_);
    grids_.push_back(look_ahead_grid(*run_.executor, (by_rows ? tasks_of(leaf) : nodes).size(),
                                     leaf.end_level - leaf.first_level));
  }

  template <int Lanes>
  void solve_levels(const Substitution& s, const Leaf& leaf) const {
    for (int level = leaf.first_level; level < leaf.end_level; ++level) {
      const Span nodes = nodes_of({level, level + 1, leaf.method});
      launch(*run_.executor, warp_grid(ceil_div(nodes.size(), kWarp / Lanes)), solve_level<Lanes>,
             s, nodes);
    }
  }

  Span nodes_of(const Leaf& leaf) const {
    const std::vector<Level>& levels = schedule_.levels;
    return {levels[leaf.first_level].first_node, levels[leaf.end_level].first_node};
  }
  Span tasks_of(const Leaf& leaf) const {
    const std::vector<Level>& levels = schedule_.levels;
    return {levels[leaf.first_level].first_task, levels[leaf.end_level].first_task};
  }
  Substitution substitution(const triangular::Unknowns& unknowns) const {
    return {schedule_.view(), unknowns, work_.data(), leaf_start_.data()};
  }

  Primitives run_;
  const Schedule& schedule_;
  std::vector<Leaf> leaves_;
  Buffer<double> work_;  // the solution by rank, then a counter for each leaf that draws tasks
  int first_unset_;      // each solve fills work_ with kUnset from this index on
  Buffer<int> leaf_start_;
  std::vector<Grid> grids_;  // of the leaves that draw tasks
  std::optional<ColumnSolve> by_columns_;
  std::vector<CusparseLeaf> by_cusparse_;
};

}  // namespace

std::unique_ptr<triangular::Sweep> make_sweep(const std::shared_ptr<Executor>& executor,
                                              const Schedule& schedule,
                                              triangular::BlockingRules rules) {
  // The most shared memory that solve_on_chip may use. The limit leaves the rest of a
  // multiprocessor's on-chip memory to the L1 cache, through which the matrix's entries are read.
  constexpr std::size_t kMostChipBytes = 96 << 10;
  if (rules.method == SUNGPUTRIANGLE_SEQUENTIAL) rules.method = SUNGPUTRIANGLE_ON_CHIP;
  rules.most_nodes_on_chip = static_cast<int>(
      std::min(kMostChipBytes, grant_shared_memory(*executor, solve_on_chip)) / sizeof(double));
  return std::make_unique<LeafSweep>(Primitives{executor}, schedule,
                                     triangular::cut_leaves(schedule.levels, rules));
}

}  // namespace sungpu::cuda
