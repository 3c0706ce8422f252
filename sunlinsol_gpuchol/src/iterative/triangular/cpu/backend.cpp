// Triangular solves and incomplete factors on the CPU.
#include <algorithm>
#include <cassert>
#include <memory>
#include <utility>
#include <vector>

#include "iterative/triangular/analysis.hpp"
#include "iterative/triangular/cpu/primitives.hpp"
#include "iterative/triangular/incomplete_row.hpp"
#include "iterative/triangular/values.hpp"

namespace sungpu::cpu {
namespace {

using namespace triangular;
using On = Backend::On;

// Unless the user has forced a parallel method, the rows stay in the matrix's own order. That order
// uses the cache better than an order by level, and needs no barrier between threads.
Schedule analyse(On executor, const Entries& entries, Part part, SUNGpuTriangleMethod method) {
  const Primitives run{executor};
  Dependencies graph = find_dependencies(run, entries, part);
  if (method != SUNGPUTRIANGLE_AUTO && method != SUNGPUTRIANGLE_SEQUENTIAL) {
    return sorted_by_level(run, std::move(graph));
  }
  Schedule schedule;
  schedule.levels = {Level{}, Level{graph.nodes(), graph.terms(), 0, 0, 0}};
  schedule.row = std::move(graph.row);
  schedule.start = std::move(graph.start);
  schedule.column = std::move(graph.needed);
  schedule.origin = std::move(graph.origin);
  // In DIA, each block ignores its own zero entries (see live_entries.hpp). Blocks may therefore
  // cut their long rows into different numbers of pieces, and so have different numbers of nodes.
  // The blocks are shared out among threads only if they are sure to have equally many nodes.
  const bool alike =
      entries.live == nullptr || schedule.nodes() == entries.blocks * entries.pattern.n;
  schedule.unsorted_runs = alike ? entries.blocks : 1;
  return schedule;
}

// Calls body(r) for every node r of the schedule (a row, or a piece of a long row). The call for a
// node comes after the calls for all nodes that it depends on.
template <class Body>
void in_order(const Schedule& schedule, const Body& body) {
  if (const int runs = schedule.unsorted_runs; runs > 0) {
    assert(schedule.nodes() % runs == 0);
    const int length = schedule.nodes() / runs;
    return parallel_for(runs, 3 * length + schedule.terms() / runs, [&](std::int64_t run) {
      const int first = static_cast<int>(run) * length;
      for (int r = first; r < first + length; ++r) body(r);
    });
  }
  // Threads that have just finished a level are still awake, so it pays to use them for less work
  // than parallel_for() normally requires. The work of a level is therefore overstated by this
  // factor.
  constexpr std::int64_t kEagerness = 8;
  for (auto level = schedule.levels.begin(); level + 1 != schedule.levels.end(); ++level) {
    const int nodes = level[1].first_node - level->first_node;
    const int terms = level[1].first_term - level->first_term;
    parallel_for(nodes, kEagerness * (3 + terms / nodes),
                 [&](std::int64_t k) { body(level->first_node + static_cast<int>(k)); });
  }
}

class RowSweep final : public Sweep {
 public:
  RowSweep(On executor, const Schedule& schedule, std::vector<Leaf> leaves)
      : schedule_(schedule), leaves_(std::move(leaves)), solution_(executor, schedule.nodes()) {}

  // Each row is solved in one pass over all its entries. The entries to the left of the row's leaf
  // (the strip; see blocking.hpp) come first in the row, so they need no separate product.
  void solve(const Unknowns& unknowns) override {
    in_order(schedule_, [unknowns, t = schedule_.view(), solution = solution_.data()](int r) {
      assert(std::all_of(t.column + t.start[r], t.column + t.start[r + 1],
                         [r](int needed) { return needed < r; }));
      double sum = unknowns.right_side(t.row[r]);
      for (int k = t.start[r]; k < t.start[r + 1]; ++k) sum -= t.value[k] * solution[t.column[k]];
      if (t.scale != nullptr) sum *= t.scale[r];
      solution[r] = sum;
      unknowns.deliver(t.row[r], sum);
    });
  }

  const std::vector<Leaf>& leaves() const override { return leaves_; }
  std::size_t bytes() const override { return solution_.bytes(); }

 private:
  const Schedule& schedule_;
  std::vector<Leaf> leaves_;

  Buffer<double> solution_;  // by rank
};

std::unique_ptr<Sweep> make_sweep(On executor, const Schedule& schedule, BlockingRules rules) {
  if (rules.method != SUNGPUTRIANGLE_DIAGONAL) rules.method = SUNGPUTRIANGLE_LEVEL_THREAD;
  return std::make_unique<RowSweep>(executor, schedule,
                                    schedule.unsorted_runs > 0
                                        ? std::vector{Leaf{0, 1, SUNGPUTRIANGLE_SEQUENTIAL}}
                                        : cut_leaves(schedule.levels, rules));
}

struct OneLane {
  static constexpr int lane = 0, lanes = 1;
  static void sync() {}
  static double sum(double value) { return value; }
  static void await(int /*row*/) {}
};

void factor(On /*executor*/, const Schedule& lower, IncompleteFactors factors,
            Buffer<int>& /*flags*/) {
  in_order(lower, [&factors, row = lower.row.data()](int r) {
    if (row[r] != kPiece) factor_row(OneLane{}, factors, row[r]);
  });
}

}  // namespace

const Backend& triangular_backend() {
  static constexpr Backend kBackend{analyse,
                                    load_values<Primitives>,
                                    gather_values<Primitives>,
                                    mark_nonzeros<Primitives>,
                                    make_sweep,
                                    factor};
  return kBackend;
}

}  // namespace sungpu::cpu
