// Tests blocks that are factored front by front and solved by the task graph, with fronts of every
// size.
#include <algorithm>
#include <cmath>

#include "common/solver_test.hpp"

namespace tests {
namespace {

using Format = System::Format;
constexpr int kRecoverable = SUNLS_LUFACT_FAIL;

// Scales the off-diagonal entries at random. The pattern stays the same and the diagonal stays
// dominant, but U is no longer the transpose of L.
System skewed(System system) {
  const std::vector<double> factors = random_vector(system.values.size(), 5);
  for (int b = 0; b < system.blocks; ++b) {
    system.for_each_slot([&](int i, int j, std::size_t k) {
      if (i != j) system.block(b)[k] *= factors[b * system.nnz() + k];
    });
  }
  return system;
}

// Two positive definite blocks, in which row i is linked to the earlier rows that `earlier` lists.
template <class Earlier>
System linked(int n, const Earlier& earlier) {
  std::vector<std::vector<int>> rows(n);
  for (int i = 0; i < n; ++i) {
    rows[i].push_back(i);
    for (const int j : earlier(i)) rows[i].push_back(j), rows[j].push_back(i);
  }
  System system{2, n, {0}, {}, {}};
  for (const std::vector<int>& row : rows) {
    system.indices.insert(system.indices.end(), row.begin(), row.end());
    system.pointers.push_back(static_cast<sunindextype>(system.nnz()));
  }
  for (const double shift : {1, 2}) {
    system.for_each_slot([&](int i, int j, std::size_t) {
      system.values.push_back(i == j ? shift + static_cast<double>(rows[i].size()) : -1);
    });
  }
  return system;
}

std::vector<int> range(int begin, int end) {
  std::vector<int> result;
  for (int k = std::max(begin, 0); k < end; ++k) result.push_back(k);
  return result;
}

class Fronts : public SolverTest {
 protected:
  void expect_small_residual(const System& system, SUNGpuCholMethod method) const {
    const std::vector<double> b = random_vector(system.length());
    // In a row with thousands of similar terms, the rounding errors add up, even in the residual.
    const bool long_rows = system.pointers[1] > 1000;
    const Factored f = factor(system, method);
    // Repairs are limited, because a repair would hide a fault in the multifrontal kernels.
    EXPECT_LE(f.repaired(), long_rows && method == SUNGPUCHOL_LDLT ? 1 : 0);
    EXPECT_LE(system.backward_error(solve(f, b), b), long_rows ? 1e-13 : 1e-14)
        << "method " << method << ", " << system.blocks << " blocks of " << system.n << ", nnz "
        << system.nnz();
  }

  void expect_all_methods_solve(System system) const {
    expect_small_residual(system, SUNGPUCHOL_CHOLESKY);
    expect_small_residual(skewed(system), SUNGPUCHOL_LU);
    system.for_each_slot([&](int i, int j, std::size_t k) {
      if (i == j && i % 3 == 0) system.block(system.blocks - 1)[k] *= -1;
    });
    expect_small_residual(system, SUNGPUCHOL_LDLT);
  }
};

TEST_P(Fronts, OneDenseFrontOfAnySize) {
  for (const int n : {65, 96, 97, 128, 129, 160, 161, 257, 450}) {
    expect_all_methods_solve(random_system(3, n, {1, Format::dense, true}));
  }
}

TEST_P(Fronts, ProductsLargeEnoughForTheVendorsLibrary) {
  expect_all_methods_solve(random_system(2, 2100, {0.05, Format::csr, true}));
}

TEST_P(Fronts, Grids) {
  for (const System& system :
       {grid_system(70, 9, 9, 1), grid_system(9, 16, 16, 1), grid_system(2, 32, 16, 1),
        grid_system(2, 27, 19, 1), grid_system(3, 64, 64, 1), grid_system(1, 300, 200, 1),
        grid_system(2, 22, 21, 20)}) {
    expect_all_methods_solve(system);
  }
}

TEST_P(Fronts, TreesOfAwkwardShape) {
  using Rows = std::vector<int>;
  expect_all_methods_solve(linked(5000, [](int) { return Rows{}; }));
  expect_all_methods_solve(linked(2000, [](int i) { return range(i - 1, i); }));
  expect_all_methods_solve(linked(9000, [](int i) { return range(i - 3, i); }));
  expect_all_methods_solve(linked(1500, [](int i) { return range(i - 140, i); }));
  expect_all_methods_solve(linked(3000, [](int i) { return range(0, std::min(i, 1)); }));
  expect_all_methods_solve(linked(2000, [](int i) { return range(0, std::min(i, 90)); }));
  expect_all_methods_solve(linked(4000, [](int i) { return i > 0 ? Rows{(i - 1) / 3} : Rows{}; }));
  // The first pattern has components of 150 and of 50 rows. The second has one large front with
  // many leaves.
  expect_all_methods_solve(
      linked(1000, [](int i) { return range(i - (i % 200 < 150 ? i % 200 : i % 50), i); }));
  expect_all_methods_solve(linked(9000, [](int i) {
    return i < 200 ? range(0, i) : Rows{i % 100, 100 + i % 97};
  }));
}

TEST_P(Fronts, RandomPatternsMatchKlu) {
  for (int n = 70; n < 700; n += 53) {
    const System system = random_system(2, n, {5.0 / n, Format::csc, true, true});
    expect_solves_like_klu(factor(system, SUNGPUCHOL_CHOLESKY), system);
    expect_solves_like_klu(factor(skewed(system), SUNGPUCHOL_LU), skewed(system));
  }
  const System unsymmetric = random_system(2, 600, {0.03, Format::csr, false, true});
  expect_solves_like_klu(factor(unsymmetric), unsymmetric);
}

TEST_P(Fronts, AFailureInAnyFrontNamesItsBlockAndRow) {
  const System healthy = grid_system(3, 15, 15, 15);
  const std::vector<double> b = random_vector(healthy.length());
  const Factored f = prepare(healthy, SUNGPUCHOL_CHOLESKY);
  for (int row = 0; row < healthy.n; row += 241) {
    for (const double value : {-1.0, double{NAN}}) {
      System broken = healthy;
      broken.for_each_slot([&](int i, int j, std::size_t k) {
        if (i == row && j == row) broken.block(1)[k] = value;
      });
      ASSERT_EQ(f.setup(broken), kRecoverable);
      EXPECT_THAT(last_error(), HasSubstr("block 1 "));
      EXPECT_THAT(f.status(), ElementsAre(0, value < 0 ? 1 + row : -1, 0));
      const std::vector<double> x = solve(f, b, kRecoverable);
      EXPECT_EQ(std::count_if(x.begin(), x.end(), [](double v) { return std::isnan(v); }),
                healthy.n);
    }
  }
  ASSERT_EQ(f.setup(healthy), 0);
  EXPECT_LE(healthy.backward_error(solve(f, b), b), 1e-14);
}

// Leaves with pivots of both signs subtract large terms from row 0, and those terms cancel. The
// growth shows only if their absolute values are carried up from front to front.
TEST_P(Fronts, GrowthIsSeenAcrossFronts) {
  for (const int core : {10, 60, 200}) {
    System system = linked(core + 4000, [&](int i) { return range(0, i < core ? i : 1); });
    system.blocks = 3;
    system.values.resize(system.nnz());
    const std::vector<double> first = system.values;
    for (int b = 1; b < system.blocks; ++b)
      system.values.insert(system.values.end(), first.begin(), first.end());
    for (const double leaf : {4.0, 1e-3}) {
      system.for_each_slot([&](int i, int j, std::size_t k) {
        if (i != j || (i > 0 && i < core)) return;
        system.block(1)[k] = i == 0 ? core : (i % 2 == 0 ? leaf : -leaf) / core;
      });
      for (const SUNGpuCholMethod method : {SUNGPUCHOL_LDLT, SUNGPUCHOL_LU}) {
        EXPECT_EQ(factor(system, method).repaired(), leaf < 0.4 ? 1 : 0) << core;
      }
    }
  }
}

TEST_P(Fronts, AutoSolvesWhatCholeskyRefuses) {
  System indefinite = grid_system(2, 14, 14, 14);
  indefinite.block(1)[0] *= -1;
  System unsymmetric = grid_system(2, 14, 14, 14);
  unsymmetric.block(1)[1] *= 0.5;
  for (const System& system : {indefinite, unsymmetric}) {
    EXPECT_EQ(prepare(system, SUNGPUCHOL_CHOLESKY).setup(), kRecoverable);
    EXPECT_THAT(last_error(), HasSubstr("block 1 is not s"));
    expect_small_residual(system, SUNGPUCHOL_AUTO);
  }
}

TEST_P(Fronts, EachSetupGivesTheSameBits) {
  const System system = grid_system(2, 20, 20, 20);
  const std::vector<double> b = random_vector(system.length());
  const std::vector<double> first = solve(factor(system), b);
  const Factored f = prepare(system);
  for (int repeat = 0; repeat < 5; ++repeat) {
    ASSERT_EQ(f.setup(), 0);
    EXPECT_EQ(solve(f, b), first);
  }
}

ON_BOTH_BACKENDS(Fronts);

}  // namespace
}  // namespace tests
