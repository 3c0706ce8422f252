#include <algorithm>
#include <cfenv>
#include <cmath>

#include "common/solver_test.hpp"

namespace tests {
namespace {

using Format = System::Format;
constexpr int kRecoverable = SUNLS_LUFACT_FAIL;

class Failure : public SolverTest {
 protected:
  // Only block `bad` of `broken` differs from `healthy`.
  void expect_one_failure(const System& healthy, const System& broken, int bad, int status,
                          const std::string& cause,
                          SUNGpuCholMethod method = SUNGPUCHOL_AUTO) const {
    const Factored f = prepare(broken, method);
    ASSERT_EQ(f.setup(), kRecoverable);
    EXPECT_THAT(last_error(), HasSubstr("block " + std::to_string(bad) + " " + cause));
    EXPECT_EQ(SUNLinSolLastFlag(f.S.get()), kRecoverable);
    std::vector<int> expected_status(healthy.blocks, 0);
    expected_status[bad] = status;
    EXPECT_EQ(f.status(), expected_status);

    const std::vector<double> b = random_vector(healthy.length());
    std::vector<double> x = solve(f, b, kRecoverable);
    const std::vector<double> expected = healthy.solve_with_klu(b);
    for (int k = bad * healthy.n; k < (bad + 1) * healthy.n; ++k) {
      EXPECT_TRUE(std::isnan(x[k]));
      x[k] = expected[k];
    }
    EXPECT_LE(relative_error(x, expected), 1e-13);

    ASSERT_EQ(f.setup(healthy), 0);
    EXPECT_EQ(f.status(), std::vector<int>(healthy.blocks, 0));
    EXPECT_LE(relative_error(solve(f, b), expected), 1e-13);
  }
};

TEST_P(Failure, ASingularBlockIsNamedAndCostsTheOthersNothing) {
  for (const int n : {2, 11, 22, 54, 70, 170}) {
    const System healthy = random_system(n == 11 ? 10'000 : 35, n);
    for (const int bad : {0, healthy.blocks / 2, healthy.blocks - 1}) {
      System broken = healthy;
      broken.for_each_slot([&](int i, int, std::size_t k) {
        if (i == n / 2) broken.block(bad)[k] = 0;
      });
      expect_one_failure(healthy, broken, bad, 1 + n / 2, "is singular");
    }
  }
}

// In a triangular block no pivot depends on the bad value.
TEST_P(Failure, AValueThatIsNotFiniteIsFoundAnywhere) {
  for (const int n : {3, 30, 70}) {
    System healthy{9, n, {0}, {}, {}};
    for (int i = 0; i < n; ++i) {
      healthy.indices.push_back(i);
      if (i > 0) healthy.indices.push_back(0);
      healthy.pointers.push_back(static_cast<sunindextype>(healthy.nnz()));
    }
    healthy.values.assign(9 * healthy.nnz(), 2);
    for (const double value : {double{NAN}, -HUGE_VAL}) {
      for (const std::size_t slot : {std::size_t{0}, healthy.nnz() - 1}) {
        System broken = healthy;
        broken.block(8)[slot] = value;
        broken.block(8)[1] = 0;  // a zero pivot too, which is the lesser fault
        expect_one_failure(healthy, broken, 8, -1, "has a value that is not finite");
        broken.block(8)[1] = 2;
        expect_one_failure(healthy, broken, 8, -1, "has a value that is not finite");
      }
    }
  }
}

TEST_P(Failure, ABadRightHandSideStaysInItsBlock) {
  const System system = random_system(9, 6, {1});
  std::vector<double> b = random_vector(system.length());
  const Factored f = factor(system);
  const std::vector<double> healthy = solve(f, b);
  for (const double value : {double{NAN}, HUGE_VAL}) {
    b[4 * 6 + 2] = value;
    const std::vector<double> x = solve(f, b);
    for (std::size_t k = 0; k < x.size(); ++k) {
      EXPECT_TRUE(k / 6 == 4 ? !std::isfinite(x[k]) : x[k] == healthy[k]) << k;
    }
  }
}

// The 2 x 2 case sits in the corner of an identity, so that every kernel meets it.
System embedded(int n, const std::vector<double>& corner) {
  std::vector<double> rows(std::size_t{1} * n * n);
  for (int i = 0; i < n; ++i) rows[std::size_t{1} * i * n + i] = 1;
  System system = full_system(17, n, rows);
  for (int k = 0; k < 4; ++k) system.block(0)[k / 2 * n + k % 2] = corner[k];
  return system;
}

TEST_P(Failure, GrowthIsRepairedAndOnlySingularBlocksFail) {
  for (const int n : {2, 20, 60, 70, 170}) {
    SCOPED_TRACE(n);
    const auto fate = [&](const std::vector<double>& corner,
                          SUNGpuCholMethod method = SUNGPUCHOL_LU) {
      const Factored f = prepare(embedded(n, corner), method);
      return std::string(f.setup() != 0 ? "failed" : f.repaired() > 0 ? "repaired" : "fast");
    };

    EXPECT_EQ(fate({1e-3, 1, 1, 1}), "fast");
    EXPECT_EQ(fate({1e-4, 1, 1, 1}), "repaired");
    EXPECT_EQ(fate({0, 1, 1, 0}), "repaired");
    for (const SUNGpuCholMethod method : {SUNGPUCHOL_LU, SUNGPUCHOL_CHOLESKY}) {
      EXPECT_EQ(fate({1, 1, 1, 1 + 1e-7}, method), "fast");
      EXPECT_NE(fate({1, 1, 1, 1 + 1e-12}, method), "failed");
      EXPECT_EQ(fate({1, 1, 1, 1 + 0x1p-51}, method), "failed");
      EXPECT_EQ(fate({1, 1, 1, 1}, method), "failed");
      EXPECT_NE(fate({1e-300, 0, 0, 1}, method), "failed");
    }
  }
}

TEST_P(Failure, NoStepSizeGivesSuccessWithALargeError) {
  System system = random_system(400, 14, {0.4});
  const std::vector<double> jacobian = random_vector(system.values.size());
  const std::vector<double> b = random_vector(system.length());
  const Factored f = prepare(system);
  for (int decade = -14; decade <= 6; ++decade) {
    system.values = jacobian;
    ASSERT_EQ(SUNMatrix_GpuSparse_SetValues(f.A.get(), jacobian.data()), 0);
    ASSERT_EQ(SUNMatScaleAddI(-std::pow(10, decade), f.A.get()), 0);
    ASSERT_EQ(SUNMatrix_GpuSparse_GetValues(f.A.get(), system.values.data()), 0);
    ASSERT_EQ(f.setup(), 0) << last_error();
    EXPECT_LE(system.backward_error(solve(f, b), b), 1e-10) << decade;
  }
}

TEST_P(Failure, ScalingRowsAndColumnsFailsNothing) {
  for (const int n : {5, 40, 70}) {
    System system = random_system(6, n);
    const std::vector<double> rows = random_vector(n, 2);
    const std::vector<double> columns = random_vector(n, 3);
    for (int b = 0; b < system.blocks; ++b) {
      system.for_each_slot([&](int i, int j, std::size_t k) {
        system.block(b)[k] *= std::pow(10, 100 * rows[i] + 30 * columns[j]);
      });
    }
    std::vector<double> b = random_vector(system.length());
    for (std::size_t k = 0; k < b.size(); ++k) b[k] *= std::pow(10, 100 * rows[k % n]);
    EXPECT_LE(system.backward_error(solve(factor(system), b), b), 1e-14);
  }
}

TEST_P(Failure, WithoutADominantDiagonalEveryBlockIsStillAccurate) {
  for (const int n : {4, 16, 66}) {
    System system = random_system(n < 60 ? 3000 : 300, n, {1});
    system.values = random_vector(system.values.size());
    const std::vector<double> b = random_vector(system.length(), 2);
    EXPECT_LE(system.backward_error(solve(factor(system), b), b), 1e-10);
  }
}

TEST_P(Failure, SymmetricMethodsNeverSolveAnotherMatrix) {
  for (const int n : {4, 70}) {
    const System healthy = random_system(6, n, {1, Format::csr, true});
    System indefinite = healthy;
    indefinite.block(2)[n + 1] *= -1;
    expect_one_failure(healthy, indefinite, 2, 2, "is not safely positive definite",
                       SUNGPUCHOL_CHOLESKY);
    for (const SUNGpuCholMethod method : {SUNGPUCHOL_CHOLESKY, SUNGPUCHOL_LDLT}) {
      for (const int slot : {n + 3, 3 * n + 1}) {
        System broken = healthy;
        broken.block(5)[slot] += 1e-9;
        expect_one_failure(healthy, broken, 5, 2, "is not symmetric in row 1", method);
        broken.block(5)[slot] = NAN;
        expect_one_failure(healthy, broken, 5, -1, "has a value that is not finite", method);
      }
    }
  }
  const Factored one_triangle =
      prepare({1, 2, {0, 1, 3}, {0, 0, 1}, {2, 1, 2}}, SUNGPUCHOL_CHOLESKY);
  EXPECT_EQ(one_triangle.setup(), kRecoverable);
  EXPECT_THAT(last_error(), HasSubstr("both triangles"));
}

#ifdef __GLIBC__
TEST_P(Failure, FloatingPointTrapsAreNotSprung) {
  System system = random_system(13, 7);
  const Factored f = prepare(system);
  const std::vector<double> b = random_vector(system.length());
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  EXPECT_EQ(f.setup(), 0);
  const std::vector<double> x = solve(f, b);
  EXPECT_LE(system.backward_error(x, b), 1e-15);
  std::fill_n(system.block(12), system.nnz(), 0);
  system.block(3)[0] = 0;
  EXPECT_EQ(f.setup(system), kRecoverable);
  fedisableexcept(FE_ALL_EXCEPT);
}
#endif

ON_BOTH_BACKENDS(Failure);

}  // namespace
}  // namespace tests
