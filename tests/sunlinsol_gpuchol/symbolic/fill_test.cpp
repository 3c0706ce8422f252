// Factors grow with the job: a triangle needs no fill, whatever its size and the order of its rows.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "common/solver_test.hpp"
#include "symbolic/plan.hpp"

namespace tests {
namespace {

// Each row has its diagonal, and three entries at random to the left of it.
System random_triangle(int blocks, int n, bool shuffle_rows, bool shuffle_unknowns) {
  std::mt19937 random(n);
  std::vector<int> row_at(n), name(n);
  std::iota(name.begin(), name.end(), 0);
  if (shuffle_unknowns) std::shuffle(name.begin(), name.end(), random);
  for (int i = 0; i < n; ++i) row_at[name[i]] = i;
  if (shuffle_rows) std::shuffle(row_at.begin(), row_at.end(), random);

  System system{blocks, n, {0}, {}, {}};
  std::vector<double> values;
  for (const int i : row_at) {
    std::set<int> columns{i};
    for (int k = 0; k < 3 && i > 0; ++k) columns.insert(static_cast<int>(random() % i));
    for (const int j : columns) {
      system.indices.push_back(name[j]);
      values.push_back(i == j ? 4 : -1);
    }
    system.pointers.push_back(static_cast<sunindextype>(values.size()));
  }
  for (int b = 0; b < blocks; ++b)
    system.values.insert(system.values.end(), values.begin(), values.end());
  return system;
}

using Fill = SolverTest;

TEST_P(Fill, ATriangleHasNone) {
  for (const auto& [blocks, n] : {std::pair(1, 20'000), {16, 2048}, {17, 2049}, {1000, 200}}) {
    for (const auto& [rows, unknowns] : {std::pair(false, false), {false, true}, {true, true}}) {
      SCOPED_TRACE(testing::Message() << n << " rows, shuffled " << rows << " and " << unknowns);
      const System system = random_triangle(blocks, n, rows, unknowns);
      const Factored f = factor(system);
      EXPECT_LE(f.factor_entries(), system.nnz());
      EXPECT_EQ(f.repaired(), 0);
      const std::vector<double> b = random_vector(system.length());
      EXPECT_LE(system.backward_error(solve(f, b), b), 1e-15);
    }
  }
}

TEST(FillOfPlans, NoSizeOfTriangleMakesItJumpOnAGpu) {
  using namespace sungpu::symbolic;
  for (const int n : {65, 500, 2048, 2049, 4000, 20'000}) {
    const System system = random_triangle(1, n, false, false);
    const Graph pattern{{system.pointers.begin(), system.pointers.end()},
                        {system.indices.begin(), system.indices.end()}};
    EXPECT_EQ(analyse(pattern, Symmetry::general, Target::gpu).factor_entries(), system.nnz()) << n;
  }
}

TEST_P(Fill, TenTimesTheRowsTakeAboutTenTimesTheMemory) {
  const std::size_t small = factor(random_triangle(1, 10'000, false, false)).solver_bytes();
  EXPECT_LE(factor(random_triangle(1, 100'000, false, false)).solver_bytes(), 15 * small);
}

ON_BOTH_BACKENDS(Fill);

}  // namespace
}  // namespace tests
