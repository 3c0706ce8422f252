// Blocks that fool a test of the pivots alone, and regular ones that a wary test might refuse.
#include <algorithm>
#include <array>
#include <cmath>

#include "common/data.hpp"
#include "common/solver_test.hpp"

namespace tests {
namespace {

using Rows = std::vector<double>;

constexpr std::array kBatchSizes{1, 16, 17, 1000};

// No pivot grows or cancels, but the last column grows by a factor of 8192 at each step.
Rows graded_first_row(int n, int stored) {
  Rows rows(std::size_t{1} * stored * stored);
  for (int j = 0; j < n; ++j) rows[j] = std::pow(8192, j + 1 - n);
  for (int i = 1; i < n; ++i) rows[i * stored + i - 1] = rows[i * stored + i] = 1;
  return rows;
}

Rows laplacian_of_path(const std::vector<double>& weights) {
  const std::size_t n = weights.size() + 1;
  Rows rows(n * n);
  for (std::size_t k = 0; k + 1 < n; ++k) {
    rows[k * n + k] += weights[k];
    rows[(k + 1) * (n + 1)] += weights[k];
    rows[k * n + k + 1] = rows[(k + 1) * n + k] = -weights[k];
  }
  return rows;
}

System without_zeros(int blocks, int n, const Rows& rows) {
  System system{blocks, n, {0}, {}, {}};
  Rows stored;
  for (int k = 0; k < n * n; ++k) {
    if (rows[k] != 0) system.indices.push_back(k % n), stored.push_back(rows[k]);
    if (k % n == n - 1) system.pointers.push_back(static_cast<sunindextype>(stored.size()));
  }
  for (int b = 0; b < blocks; ++b)
    system.values.insert(system.values.end(), stored.begin(), stored.end());
  return system;
}

class SmallCases : public SolverTest {
 protected:
  // Each unknown is judged by its own size.
  void expect_solution(const Rows& rows, const std::vector<double>& b,
                       const std::vector<double>& expected, double tolerance) const {
    const auto n = static_cast<int>(b.size());
    for (const int blocks : kBatchSizes) {
      std::vector<double> all_b;
      for (int block = 0; block < blocks; ++block) all_b.insert(all_b.end(), b.begin(), b.end());
      std::vector<double> x = solve(factor(full_system(blocks, n, rows)), all_b);
      for (std::size_t k = 0; k < x.size(); ++k) x[k] /= expected[k % n];
      EXPECT_LE(relative_error(x, std::vector<double>(x.size(), 1)), tolerance) << blocks;
    }
  }

  void expect_singular(int n, const Rows& rows, SUNGpuCholMethod method) const {
    for (const int blocks : kBatchSizes) {
      for (const System& system : {full_system(blocks, n, rows), without_zeros(blocks, n, rows)}) {
        const Factored f = prepare(system, method);
        EXPECT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
        EXPECT_EQ(f.failed(), blocks) << "n = " << n << ", method " << method;
      }
    }
  }
};

TEST_P(SmallCases, GrowthOffTheDiagonalIsSeen) {
  for (const auto& [n, stored] : {std::pair(4, 4), {5, 5}, {5, 6}}) {
    Rows rows = graded_first_row(n, stored);
    if (stored > n) rows.back() = 1e20;  // a penalty condition, which must hide nothing
    std::vector<double> x = random_vector(stored);
    for (double& value : x) value += 2;
    expect_solution(rows, full_system(1, stored, rows).multiply(x), x, 1e-13);
  }
}

TEST_P(SmallCases, CancellationThatCompoundsIsSeen) {
  constexpr int kStates = 16;
  Rows chain(std::size_t{kStates} * kStates);
  for (int j = 0; j < kStates; ++j) {
    for (const auto& [target, rate] : {std::pair(j - 1, 25.0), {j + 1, 3.0}}) {
      if (target < 0 || target == kStates) continue;
      chain[j * kStates + j] += rate;
      chain[target * kStates + j] = -rate;
    }
  }
  expect_singular(kStates, chain, SUNGPUCHOL_AUTO);
  for (const auto method : {SUNGPUCHOL_AUTO, SUNGPUCHOL_CHOLESKY, SUNGPUCHOL_LDLT, SUNGPUCHOL_LU}) {
    expect_singular(4, laplacian_of_path({1, 3, 7e6}), method);
    expect_singular(5, laplacian_of_path({10, 10, 7e7, 1e11}), method);
  }
}

TEST_P(SmallCases, ColumnsMayDifferByFourHundredDecades) {
  expect_solution({2e200, 1e-200, 1e200, 2e-200}, {3, 3}, {1e-200, 1e200}, 1e-14);
}

TEST_P(SmallCases, AnIllConditionedBlockIsNotSingular) {
  expect_solution({1e13 + 1, -1e13, -1e13, 1e13 + 1}, {1, 1}, {1, 1}, 1e-2);
}

// Its condition number is 4e9.
TEST_P(SmallCases, CholeskySolvesALongChain) {
  System chain = grid_system(1, 100'000, 1, 1);
  chain.for_each_slot([&](int i, int j, std::size_t k) { chain.values[k] = i == j ? 2 : -1; });
  std::vector<double> parabola(chain.n);
  for (int i = 0; i < chain.n; ++i) parabola[i] = 0.5 * (i + 1) * (chain.n - i);
  const Factored f = factor(chain, SUNGPUCHOL_CHOLESKY);
  EXPECT_EQ(f.repaired(), 0);
  EXPECT_LE(relative_error(solve(f, std::vector<double>(chain.n, 1)), parabola), 1e-6);
}

ON_BOTH_BACKENDS(SmallCases);

}  // namespace
}  // namespace tests
