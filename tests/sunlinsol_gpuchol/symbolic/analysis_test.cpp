#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include <numeric>
#include <random>
#include <set>

#include "symbolic/amalgamation.hpp"
#include "symbolic/block_triangular.hpp"
#include "symbolic/elimination.hpp"
#include "symbolic/elimination_tree.hpp"
#include "symbolic/markowitz.hpp"
#include "symbolic/ordering.hpp"

#include "common/system.hpp"

namespace sungpu::symbolic {
namespace {

using testing::ElementsAre;

template <class Has>
Graph graph_of(int n, const Has& has) {
  Graph graph;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      if (i == j || has(i, j)) graph.target.push_back(j);
    }
    graph.start.push_back(static_cast<int>(graph.target.size()));
  }
  return graph;
}

Graph arrow(int n) {
  return graph_of(n, [](int i, int j) { return i == 0 || j == 0; });
}

Graph grid(int nx, int ny, int nz) {
  const tests::System system = tests::grid_system(1, nx, ny, nz);
  Graph graph{{system.pointers.begin(), system.pointers.end()},
              {system.indices.begin(), system.indices.end()}};
  for (int i = 0; i < graph.size(); ++i) {
    std::sort(graph.target.begin() + graph.start[i], graph.target.begin() + graph.start[i + 1]);
  }
  return graph;
}

Plan exact(const Graph& graph, Symmetry symmetry) {
  if (symmetry == Symmetry::symmetric)
    return exact_plan(graph, symmetry, minimum_degree_order(graph));
  return exact_plan(graph, symmetry,
                    markowitz_order(graph, components_of(graph), {INT64_MAX, INT64_MAX}));
}

// Gaussian elimination on a dense array of flags.
std::vector<std::vector<bool>> filled(const Graph& graph) {
  const int n = graph.size();
  std::vector<std::vector<bool>> has(n, std::vector<bool>(n));
  for (int i = 0; i < n; ++i) {
    for (const int j : graph[i]) has[i][j] = true;
    for (int k = 0; k < i; ++k) {
      for (int j = k + 1; has[i][k] && j < n; ++j) has[i][j] = has[i][j] || has[k][j];
    }
  }
  return has;
}

void expect_exact_structure(const Graph& graph, Symmetry symmetry) {
  const Plan plan = exact(graph, symmetry);
  const auto has = filled(permuted(plan.symmetric() ? symmetrized(graph) : graph, plan.order));
  std::set<std::int64_t> positions;
  for (int i = 0; i < plan.size(); ++i) {
    for (int j = 0; j < plan.size(); ++j) {
      ASSERT_EQ(plan.position(i, j) != Plan::kNowhere, has[i][j]) << i << ", " << j;
      if (has[i][j]) positions.insert(plan.position(i, j));
    }
  }
  EXPECT_EQ(positions.size(), plan.factor_entries());
  EXPECT_EQ(*positions.rbegin(), plan.factor_entries() - 1);
}

TEST(Analysis, FindsExactlyTheFillOfElimination) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int n = 1 + trial % 45;
    std::bernoulli_distribution chance(std::min(1.0, (0.5 + trial % 7) / n));
    const Graph graph = graph_of(n, [&](int, int) { return chance(random); });
    expect_exact_structure(graph, Symmetry::general);
    expect_exact_structure(graph, Symmetry::symmetric);
  }
}

TEST(Analysis, OrdersAnArrowWithoutFill) {
  for (const int n : {50, 2500}) {
    EXPECT_EQ(exact(arrow(n), Symmetry::general).factor_entries(), 3 * n - 2);
    EXPECT_EQ(exact(arrow(n), Symmetry::symmetric).factor_entries(), 2 * n - 1);
  }
}

TEST(Analysis, DenseComponentsAreOneSupernodeEach) {
  const Graph interleaved = graph_of(12, [](int i, int j) { return i % 3 == j % 3; });
  for (const Symmetry symmetry : {Symmetry::general, Symmetry::symmetric}) {
    const Plan plan = exact(interleaved, symmetry);
    EXPECT_THAT(plan.supernode_start, ElementsAre(0, 4, 8, 12));
    EXPECT_EQ(plan.lower.index.size(), 9);
  }
}

TEST(Analysis, RelaxedSupernodesHoldAllFillAndFewZeros) {
  std::mt19937 random(2);
  for (int n = 1; n < 260; n += 7) {
    std::bernoulli_distribution chance(std::min(1.0, (0.4 + n % 4) / n));
    const Graph graph = symmetrized(graph_of(n, [&](int, int) { return chance(random); }));
    const Plan plan =
        frontal_plan(graph, Symmetry::symmetric, graph, best_elimination(graph, Target::cpu));
    const auto has = filled(permuted(graph, plan.order));
    double needed = 0;
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j <= i; ++j) {
        if (!has[i][j]) continue;
        ASSERT_NE(plan.position(i, j), Plan::kNowhere);
        ++needed;
      }
    }
    EXPECT_EQ(best_elimination(graph, Target::cpu).entries + n, needed);
    EXPECT_LE(plan.factor_entries(), (1 + kZeroBudget) * needed);
  }
  const Graph square = grid(64, 64, 1);
  EXPECT_LT(analyse(square, Symmetry::symmetric, Target::cpu).supernodes(),
            exact(square, Symmetry::symmetric).supernodes() / 2);
}

TEST(Analysis, DissectsWhereThatFillsLess) {
  for (const Graph& cube : {grid(28, 28, 28), grid(60, 60, 56)}) {
    const Elimination best = best_elimination(cube, Target::cpu);
    EXPECT_LT(best.entries, 0.8 * Elimination(cube, minimum_degree_order(cube)).entries);
    std::vector<int> all(cube.size());
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(composed(best.order, inverse(best.order)), all);
  }
}

// A cube's factorisation takes far longer than a square's with as many edges.
TEST(Analysis, AShortRunDissectsOnlyWhereThatIsRepaid) {
  const auto dissects = [](const Graph& graph, int factorisations) {
    return best_elimination(graph, {false, factorisations}).entries <
           Elimination(graph, minimum_degree_order(graph)).entries;
  };
  const Graph square = grid(200, 200, 1);
  EXPECT_FALSE(dissects(square, 1));
  EXPECT_TRUE(dissects(square, 500));
  EXPECT_TRUE(dissects(grid(40, 40, 40), 1));
}

TEST(Analysis, AChainGetsNoFillOnTheCpuAndAShortTreeOnTheGpu) {
  constexpr int kRows = 300'000;
  const Graph chain = grid(kRows, 1, 1);
  EXPECT_EQ(best_elimination(chain, Target::cpu).entries, kRows - 1);
  EXPECT_LE(analyse(chain, Symmetry::symmetric, Target::cpu).factor_entries(), 2.4 * kRows);
  EXPECT_LT(best_elimination(chain, Target::gpu).height, 300);
}

TEST(Analysis, DissectionLeavesTheProgramsRandomNumbersAndSignalsAlone) {
  std::srand(7);
  const int expected = std::rand();
  struct sigaction action {};
  struct sigaction outer {};
  action.sa_sigaction = [](int, siginfo_t*, void*) {};
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTERM, &action, &outer);

  std::srand(7);
  const std::vector<int> order = nested_dissection_order(grid(30, 30, 1));
  EXPECT_EQ(std::rand(), expected);
  EXPECT_EQ(nested_dissection_order(grid(30, 30, 1)), order);
  sigaction(SIGTERM, &outer, &action);
  EXPECT_NE(action.sa_flags & SA_SIGINFO, 0);
}

TEST(EliminationTree, FollowsFillAndPostordersSubtrees) {
  const std::set<std::pair<int, int>> edges{{0, 2}, {0, 4}, {1, 3}, {3, 4}};
  const std::vector<int> parent = elimination_tree(
      graph_of(6, [&](int i, int j) { return edges.count(std::minmax(i, j)) > 0; }),
      {0, 1, 2, 3, 4, 5});
  EXPECT_THAT(parent, ElementsAre(2, 3, 4, 4, kNoParent, kNoParent));
  EXPECT_THAT(postorder(parent), ElementsAre(0, 2, 1, 3, 4, 5));
}

}  // namespace
}  // namespace sungpu::symbolic
