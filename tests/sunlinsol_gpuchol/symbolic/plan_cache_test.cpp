// The plan cache, alone and under many threads. This program is also run under ThreadSanitizer.
#include "symbolic/plan_cache.hpp"

#include <gtest/gtest.h>

#include <array>
#include <thread>
#include <vector>

namespace sungpu::symbolic {
namespace {

// Vertex i is linked to i +- 1 and i +- 15. With 200 or more vertices, the analysis calls Scotch.
Graph band(int n) {
  Graph graph;
  for (int i = 0; i < n; ++i) {
    for (const int j : {i - 15, i - 1, i, i + 1, i + 15}) {
      if (j >= 0 && j < n) graph.target.push_back(j);
    }
    graph.start.push_back(static_cast<int>(graph.target.size()));
  }
  return graph;
}

std::shared_ptr<const Plan> plan_in(PlanCache& cache, int n, Symmetry symmetry = Symmetry::general,
                                    Target target = Target::cpu) {
  return cache.plan_for(band(n), symmetry, target);
}

TEST(PlanCache, ReusesAPlanUntilItIsTheOldestOfTooMany) {
  PlanCache cache(2, 1 << 20);
  const auto first = plan_in(cache, 3);
  const auto second = plan_in(cache, 4);
  EXPECT_EQ(plan_in(cache, 3), first);
  EXPECT_NE(plan_in(cache, 3, Symmetry::symmetric), first);
  EXPECT_EQ(plan_in(cache, 3), first);
  EXPECT_NE(plan_in(cache, 4), second);
  EXPECT_NE(plan_in(cache, 3, Symmetry::general, Target::gpu), first);
}

TEST(PlanCache, DoesNotKeepAPlanBeyondItsMemory) {
  PlanCache cache(2, 1000);
  const auto small = plan_in(cache, 2);
  const auto large = plan_in(cache, 100);
  EXPECT_NE(plan_in(cache, 100), large);
  EXPECT_EQ(plan_in(cache, 2), small);
}

TEST(PlanCache, ThreadsThatEvictEachOthersPlansGetTheSameOnes) {
  constexpr std::array kSizes{5, 40, 90, 210, 240};
  std::vector<std::vector<int>> orders;
  orders.reserve(kSizes.size());
  for (const int n : kSizes)
    orders.push_back(analyse(band(n), Symmetry::general, Target::cpu).order);

  PlanCache cache(3, 1 << 20);
  std::array<std::thread, 8> threads;
  for (std::size_t t = 0; t < threads.size(); ++t) {
    threads[t] = std::thread([&, t] {
      for (std::size_t round = 0; round < 100; ++round) {
        const std::size_t k = (t + round * (1 + t % 3)) % kSizes.size();
        EXPECT_EQ(plan_in(cache, kSizes[k])->order, orders[k]);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
}  // namespace sungpu::symbolic
