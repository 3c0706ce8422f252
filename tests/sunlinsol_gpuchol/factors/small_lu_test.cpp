// The factorisation in registers. The integrator's tests run the same header on the GPU.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <sunlinsol/sungpu_small_lu.hpp>

namespace tests {
namespace {

using Square = std::array<std::array<double, 3>, 3>;

bool factor(sungpu::SmallLu<3>& lu, const Square& a) {
  return lu.factor([&](int i, int j) { return a[i][j]; });
}

TEST(SmallLu, SolvesInAnyUnits) {
  const Square plain{{{4, 1, 2}, {3, 5, 1}, {-1, 2, 6}}};
  for (const std::array<double, 3>& unit :
       {std::array{1.0, 1.0, 1.0}, std::array{1e-6, 1.0, 1e6}, std::array{1e6, 1.0, 1e-6}}) {
    Square a{};
    std::array<double, 3> x{};
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        a[i][j] = plain[i][j] * unit[i] / unit[j];
        x[i] += a[i][j] * (j + 1) * unit[j];
      }
    }
    sungpu::SmallLu<3> lu{};
    ASSERT_TRUE(factor(lu, a));
    lu.solve(x.data());
    for (int j = 0; j < 3; ++j) EXPECT_NEAR(x[j] / unit[j], j + 1, 1e-14);
  }
}

TEST(SmallLu, RejectsTinyPivotsSingularBlocksAndNan) {
  sungpu::SmallLu<3> lu{};
  for (const Square& a :
       {Square{{{1e-12, 1, 0}, {1, 1, 0}, {0, 0, 1}}},
        Square{{{1, 0, 0}, {0, 1e-12, 1}, {0, 1, 1}}},
        Square{{{1, 1, 1}, {1, 1 + 1e-12, 2}, {1, 2, 1}}},
        Square{{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}}, Square{{{1, 0, 0}, {0, 1, 1}, {0, 1, 1}}},
        Square{{{1, 0, NAN}, {0, 1, 0}, {0, 0, 1}}},
        Square{{{1, 0, 0}, {0, HUGE_VAL, 0}, {0, 0, 1}}}}) {
    EXPECT_FALSE(factor(lu, a)) << testing::PrintToString(a);
  }
}

}  // namespace
}  // namespace tests
