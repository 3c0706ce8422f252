// Tests the analysis of blocks with a sparse head and a dense tail, and every size of their
// kernels.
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

// Returns the first block's values in the plan's layout.
std::vector<double> laid_out(const System& system, const symbolic::Plan& plan) {
  std::vector<double> values(plan.factor_entries());
  for (std::size_t k = 0; k < system.nnz(); ++k) values[plan.entry_position[k]] = system.values[k];
  return values;
}

// Subtracts pivot k's outer product from the entries that lie in both `rows` and `columns`.
template <class Range>
void subtract(const symbolic::Plan& plan, int k, const Range& rows, const Range& columns,
              std::vector<double>& values) {
  for (const int i : rows) {
    for (const int j : columns) {
      if (i <= k || j <= k || std::min(plan.position(i, k), plan.position(k, j)) < 0) continue;
      values.at(plan.position(i, j)) -=
          values[plan.position(i, k)] * values[plan.position(k, j)] / values[k];
    }
  }
}

// Applies a step as parallel threads would: all updates read before any of them writes.
void take(const symbolic::Step& step, std::vector<double>& values) {
  std::vector<double> after;
  for (const auto& [target, from] : step) {
    after.push_back(values[target] - values[from[0]] * values[from[1]] / values[from[2]]);
  }
  for (std::size_t k = 0; k < step.size(); ++k) values[step[k].target] = after[k];
}

TEST(HeadAndTail, TheThreePhasesGiveThePlainFactors) {
  constexpr int kWidth = 48;
  for (const System& system :
       {head_and_tail(1, 90, 30), head_and_tail(1, 200, 20), random_system(1, 70, {1})}) {
    const symbolic::Plan plan = plan_of(system);
    std::vector<double> expected = laid_out(system, plan);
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

      std::vector<double> values = laid_out(system, plan);
      for (const symbolic::Step& step :
           list_schedule(updates, static_cast<int>(values.size()), kWidth)) {
        EXPECT_LE(step.size(), kWidth);
        take(step, values);
      }
      for (const int k : split.reaching()) subtract(plan, k, split.tail(), split.tail(), values);
      for (const int k : split.tail()) subtract(plan, k, split.tail(), split.tail(), values);
      EXPECT_LE(relative_error(values, expected), 1e-14);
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
  // Each pair is a number of unknowns and a size of the tail, which together select one kernel on
  // an H100. The last block does not fit in shared memory.
  static constexpr std::array kSizes{std::pair(60, 28),   std::pair(100, 44), std::pair(150, 48),
                                     std::pair(130, 62),  std::pair(130, 80), std::pair(150, 95),
                                     std::pair(150, 125), std::pair(900, 150)};
};

TEST_P(HeadTail, EverySizeMatchesKlu) {
  std::set<std::string> kernels;
  for (const auto& [n, tail] : kSizes) {
    // With a workspace in device memory, more blocks than multiprocessors need several launches.
    const System system = head_and_tail(on_device() ? 270 : 9, n, tail);
    const Factored f = factor(system);
    EXPECT_EQ(f.repaired(), 0);
    expect_solves_like_klu(f, system);
    kernels.insert(f.kernel());
  }
  // Another GPU holds other numbers of thread blocks, so it may choose one kernel for two sizes.
  if (!on_device()) return;
  EXPECT_THAT(kernels, testing::Each(HasSubstr("and tail up to")));
  EXPECT_GE(kernels.size(), kSizes.size() - 1);
  RecordProperty("kernels", testing::PrintToString(kernels));
}

// Each block is the identity except for one pair of unknowns, whose diagonal is tiny in every third
// block. Some pairs lie within the head, some within the tail, and some span both.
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
