// One list of steps for both sweeps of a symmetric solve.
#include "symbolic/mirrored_schedule.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <utility>

#include "common/system.hpp"
#include "matrix/pattern.hpp"

namespace tests {
namespace {

namespace symbolic = sungpu::symbolic;
using symbolic::MirroredSchedule;

symbolic::Plan exact_plan_for(const System& system) {
  const auto pattern =
      sungpu::Pattern::from_csr(system.n, system.pointers.data(), system.indices.data());
  const symbolic::Graph graph{pattern.row_start, pattern.column};
  const auto symmetry = symbolic::Symmetry::definite;
  return exact_plan(graph, symmetry, analyse(graph, symmetry, symbolic::Target::gpu).order);
}

// Both sweeps are right if every entry of a row comes in an earlier step than any of its column.
void expect_valid(const symbolic::Plan& plan, const MirroredSchedule& schedule) {
  std::set<std::pair<int, int>> entries, rows, columns;
  std::map<int, int> first_use;
  for (int k = 0; k < static_cast<int>(schedule.entries.size()); ++k) {
    const auto [i, j] = schedule.entries[k];
    const int step = k / schedule.workers;
    if (i == MirroredSchedule::kIdle) continue;
    ASSERT_TRUE(i > j && plan.position(i, j) != symbolic::Plan::kNowhere);
    ASSERT_TRUE(entries.emplace(i, j).second && rows.emplace(step, i).second &&
                columns.emplace(step, j).second);
    ASSERT_EQ(first_use.count(i), 0) << "row " << i << " changes after its first use";
    first_use.emplace(j, step);
    ASSERT_EQ(rows.count({step, j}), 0) << "step " << step << " reads what it writes";
  }
  EXPECT_EQ(entries.size(), plan.factor_entries() - plan.size());
}

TEST(MirroredSchedule, HoldsEachEntryOnceInAnOrderThatSuitsBothSweeps) {
  const RandomOptions sparse{0.05, System::Format::csr, true}, full{1, System::Format::csr, true};
  for (const System& system :
       {grid_system(1, 1, 1, 1), grid_system(1, 90, 1, 1), grid_system(1, 5, 6, 7),
        random_system(1, 80, sparse), random_system(1, 23, full)}) {
    const symbolic::Plan plan = exact_plan_for(system);
    for (const int workers : {1, 2, 8, 32}) {
      SCOPED_TRACE(testing::Message() << system.n << " unknowns and " << workers << " workers");
      expect_valid(plan, schedule_mirrored(plan, plan.order, workers));
    }
  }
}

// An idle worker's multiplier is stored and read like any other.
TEST(MirroredSchedule, WorkersAreRarelyIdleOnAGrid) {
  for (const auto& [width, workers] : {std::pair(8, 4), std::pair(16, 8), std::pair(64, 32)}) {
    const symbolic::Plan plan = exact_plan_for(grid_system(1, width, width, 1));
    const std::size_t stored = schedule_mirrored(plan, plan.order, workers).entries.size();
    EXPECT_LE(stored * 9 / 10, plan.factor_entries() - plan.size()) << width;
  }
}

}  // namespace
}  // namespace tests
