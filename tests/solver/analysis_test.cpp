#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "analysis/elimination_tree.hpp"
#include "analysis/plan_cache.hpp"

namespace sungpu::analysis {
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
  const Plan plan = analyse(graph, symmetry);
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
    EXPECT_EQ(analyse(arrow(n), Symmetry::general).factor_entries(), 3 * n - 2);
    EXPECT_EQ(analyse(arrow(n), Symmetry::symmetric).factor_entries(), 2 * n - 1);
  }
}

TEST(Analysis, DenseComponentsAreOneSupernodeEach) {
  const Graph interleaved = graph_of(12, [](int i, int j) { return i % 3 == j % 3; });
  for (const Symmetry symmetry : {Symmetry::general, Symmetry::symmetric}) {
    const Plan plan = analyse(interleaved, symmetry);
    EXPECT_THAT(plan.supernode_start, ElementsAre(0, 4, 8, 12));
    EXPECT_EQ(plan.lower.index.size(), 9);
  }
}

TEST(EliminationTree, FollowsFillAndPostordersSubtrees) {
  const std::set<std::pair<int, int>> edges{{0, 2}, {0, 4}, {1, 3}, {3, 4}};
  const std::vector<int> parent = elimination_tree(
      graph_of(6, [&](int i, int j) { return edges.count(std::minmax(i, j)) > 0; }));
  EXPECT_THAT(parent, ElementsAre(2, 3, 4, 4, kNoParent, kNoParent));
  EXPECT_THAT(postorder(parent), ElementsAre(0, 2, 1, 3, 4, 5));
}

TEST(PlanCache, ReusesAPlanUntilItIsTheOldestOfTooMany) {
  PlanCache cache(2, 1 << 20);
  const auto plan = [&](int n) { return cache.plan_for(arrow(n), Symmetry::general); };
  const auto first = plan(3);
  const auto second = plan(4);
  EXPECT_EQ(plan(3), first);
  EXPECT_NE(cache.plan_for(arrow(3), Symmetry::symmetric), first);
  EXPECT_EQ(plan(3), first);
  EXPECT_NE(plan(4), second);
}

TEST(PlanCache, DoesNotKeepAPlanBeyondItsMemory) {
  PlanCache cache(2, 1000);
  const auto small = cache.plan_for(arrow(2), Symmetry::general);
  const auto large = cache.plan_for(arrow(100), Symmetry::general);
  EXPECT_NE(cache.plan_for(arrow(100), Symmetry::general), large);
  EXPECT_EQ(cache.plan_for(arrow(2), Symmetry::general), small);
}

}  // namespace
}  // namespace sungpu::analysis
