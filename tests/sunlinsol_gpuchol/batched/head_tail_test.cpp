// Blocks with a sparse head and a dense tail: their analysis, and every size of their kernels.
#include "symbolic/head_tail.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "common/head_and_tail.hpp"
#include "common/solver_test.hpp"

namespace tests {
namespace {

namespace symbolic = sungpu::symbolic;

symbolic::Plan plan_of(const System& system) {
  const symbolic::Graph graph{{system.pointers.begin(), system.pointers.end()},
                              {system.indices.begin(), system.indices.end()}};
  return analyse(graph, symbolic::Symmetry::general, symbolic::Target::gpu);
}

// The first block's values in the plan's layout.
std::vector<double> placed(const System& system, const symbolic::Plan& plan) {
  std::vector<double> room(plan.factor_entries());
  for (std::size_t k = 0; k < system.nnz(); ++k) room[plan.entry_position[k]] = system.values[k];
  return room;
}

// Subtracts pivot k's product from those entries that both `rows` and `columns` name.
template <class Range>
void subtract(const symbolic::Plan& plan, int k, const Range& rows, const Range& columns,
              std::vector<double>& room) {
  for (const int i : rows) {
    for (const int j : columns) {
      if (i <= k || j <= k || std::min(plan.position(i, k), plan.position(k, j)) < 0) continue;
      room.at(plan.position(i, j)) -=
          room[plan.position(i, k)] * room[plan.position(k, j)] / room[k];
    }
  }
}

// As threads would: all read before any writes.
void take(const symbolic::Step& step, std::vector<double>& room) {
  std::vector<double> after;
  for (const auto& [target, from] : step) {
    after.push_back(room[target] - room[from[0]] * room[from[1]] / room[from[2]]);
  }
  for (std::size_t k = 0; k < step.size(); ++k) room[step[k].target] = after[k];
}

TEST(HeadAndTail, TheThreePhasesGiveThePlainFactors) {
  constexpr int kWidth = 48;
  for (const System& system :
       {head_and_tail(1, 90, 30), head_and_tail(1, 200, 20), random_system(1, 70, {1})}) {
    const symbolic::Plan plan = plan_of(system);
    std::vector<double> expected = placed(system, plan);
    for (int k = 0; k < plan.size(); ++k) {
      subtract(plan, k, plan.lower.indices(k), plan.upper().indices(k), expected);
    }

    for (const int most_in_tail : {1, 32, 128}) {
      SCOPED_TRACE(testing::Message() << system.n << " unknowns, tail " << most_in_tail);
      const symbolic::HeadAndTail split(plan, most_in_tail);
      const auto border = static_cast<int>(plan.factor_entries());
      std::vector<symbolic::Update> updates = split.updates(border);
      updates.erase(std::remove_if(updates.begin(), updates.end(),
                                   [&](const auto& update) { return update.target >= border; }),
                    updates.end());
      EXPECT_EQ(updates.size(), split.update_count());
      EXPECT_EQ(split.tail().size(), std::min(most_in_tail, system.n));

      std::vector<double> room = placed(system, plan);
      for (const symbolic::Step& step :
           list_schedule(updates, static_cast<int>(room.size()), kWidth)) {
        EXPECT_LE(step.size(), kWidth);
        take(step, room);
      }
      for (const int k : split.reaching()) subtract(plan, k, split.tail(), split.tail(), room);
      for (const int k : split.tail()) subtract(plan, k, split.tail(), split.tail(), room);
      EXPECT_LE(relative_error(room, expected), 1e-14);
    }
  }
}

TEST(HeadAndTail, ALongChainIsNotKeptWaiting) {
  std::vector<symbolic::Update> updates;
  for (int k = 1; k <= 10; ++k) updates.push_back({k, {k - 1, k - 1, k - 1}});
  for (int k = 11; k <= 40; ++k) updates.push_back({k, {0, 0, 0}});
  EXPECT_EQ(symbolic::list_schedule(updates, 41, 4).size(), 10);
}

class HeadTail : public SolverTest {
 protected:
  // Unknowns and tail, for each kernel on an H100. The last does not fit on the chip.
  static constexpr std::array kSizes{std::pair(60, 28),   std::pair(100, 44), std::pair(150, 48),
                                     std::pair(130, 62),  std::pair(130, 80), std::pair(150, 95),
                                     std::pair(150, 125), std::pair(900, 150)};
};

TEST_P(HeadTail, EverySizeMatchesKlu) {
  std::set<std::string> kernels;
  for (const auto& [n, tail] : kSizes) {
    // Off the chip, more blocks than multiprocessors take more than one launch.
    const System system = head_and_tail(on_device() ? 270 : 9, n, tail);
    const Factored f = factor(system);
    EXPECT_EQ(f.repaired(), 0);
    expect_solves_like_klu(f, system);
    kernels.insert(f.kernel());
  }
  // Another GPU has room for other numbers of blocks, and may choose one kernel twice.
  if (!on_device()) return;
  EXPECT_THAT(kernels, testing::Each(HasSubstr("and tail up to")));
  EXPECT_GE(kernels.size(), kSizes.size() - 1);
  RecordProperty("kernels", testing::PrintToString(kernels));
}

// Each block is the identity but for one pair of unknowns, whose diagonal is tiny in every third
// block. The pairs lie within the head, within the tail, and across.
TEST_P(HeadTail, TheCheckSeesEveryPairOfUnknowns) {
  constexpr int kCases = 60;
  for (const auto& [n, tail] : kSizes) {
    SCOPED_TRACE(n);
    System system = head_and_tail(3 * kCases, n, tail);
    std::set<std::pair<int, int>> entries;
    system.for_each_slot([&](int i, int j, std::size_t) { entries.insert({i, j}); });
    for (int b = 0; b < system.blocks; ++b) {
      const int p = b / 3 * (n - 1) / kCases;
      auto partner = entries.lower_bound({p, b / 3 % 2 == 0 ? 0 : p});
      while (partner->second == p || entries.count({partner->second, p}) == 0) ++partner;
      const int q = partner->second;
      const double diagonal = b % 3 == 0 ? 1e-3 : 1e-1;
      system.for_each_slot([&](int i, int j, std::size_t k) {
        const bool in_pair = (i == p || i == q) && (j == p || j == q);
        system.block(b)[k] = in_pair && i == j ? diagonal : in_pair || i == j ? 1 : 0;
      });
    }
    EXPECT_EQ(factor(system, SUNGPUCHOL_LU).repaired(), kCases);
  }
}

TEST_P(HeadTail, AValueThatIsNotFiniteIsFoundInAnySlot) {
  for (const auto& [n, tail] : {kSizes.front(), kSizes[4], kSizes.back()}) {
    System system = head_and_tail(80, n, tail);
    std::vector<int> expected(system.blocks, 0);
    for (int b = 1; b < system.blocks; b += 2) {
      system.block(b)[b * (system.nnz() - 1) / (system.blocks - 1)] = b % 4 == 1 ? NAN : HUGE_VAL;
      expected[b] = -1;
    }
    const Factored f = prepare(system);
    EXPECT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
    EXPECT_EQ(f.status(), expected) << n;
  }
}

ON_BOTH_BACKENDS(HeadTail);

}  // namespace
}  // namespace tests
