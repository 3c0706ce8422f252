#include <array>

#include "common/solver_test.hpp"

namespace tests {
namespace {

using SolveMany = SolverTest;

// The right-hand sides include host vectors, and some that are solved in place.
TEST_P(SolveMany, GivesTheBitsOfOneCallForEach) {
  for (const System& system :
       {random_system(9, 12), random_system(3, 90, {0.1}), random_system(2, 200),
        grid_system(5, 20, 20, 1), grid_system(1, 16, 16, 16)}) {
    const Factored f = factor(system);
    for (const int count : {0, 2, 19, 3}) {
      std::vector<support::Vector> owned;
      std::vector<N_Vector> b, x;
      for (int k = 0; k < count; ++k) {
        const std::vector<double> right = random_vector(system.length(), k);
        owned.push_back(k == 13 ? support::make_host_vector(right, context()) : vector(right));
        b.push_back(owned.back().get());
        if (k % 3 != 0) owned.push_back(poisoned(system.length()));
        x.push_back(owned.back().get());
      }
      ASSERT_EQ(SUNLinSol_GpuChol_SolveMany(f.S.get(), count, x.data(), b.data()), 0)
          << last_error();
      for (int k = 0; k < count; ++k) {
        const std::vector<double> right = random_vector(system.length(), k);
        EXPECT_LE(system.backward_error(values_of(x[k]), right), 1e-14);
        EXPECT_EQ(values_of(x[k]), solve(f, right));
      }
    }
  }
}

TEST_P(SolveMany, ReportsAFailedBlockAndSolvesTheRest) {
  const Factored f = prepare({2, 1, {0, 1}, {0}, {0, 2}});
  ASSERT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
  const support::Vector u = vector({1, 4});
  const support::Vector v = vector({1, 6});
  std::array both{u.get(), v.get()};
  EXPECT_EQ(SUNLinSol_GpuChol_SolveMany(f.S.get(), 2, both.data(), both.data()), SUNLS_LUFACT_FAIL);
  EXPECT_THAT(values_of(u.get()), ElementsAre(testing::IsNan(), 2));
  EXPECT_THAT(values_of(v.get()), ElementsAre(testing::IsNan(), 3));
}

TEST_P(SolveMany, RefusesBadVectorsBeforeItWritesAny) {
  const Factored f = prepare(full_system(1, 1, {2}));
  const support::Vector u = vector({4});
  const support::Vector v = vector({6});
  const support::Vector too_long = vector({1, 2});
  using Pair = std::array<N_Vector, 2>;
  const auto call = [&](Pair x, Pair b, int count = 2) {
    return SUNLinSol_GpuChol_SolveMany(f.S.get(), count, x.data(), b.data());
  };
  const Pair good{u.get(), v.get()};
  EXPECT_REFUSED(call(good, good), "there are no factors");
  ASSERT_EQ(f.setup(), 0);
  EXPECT_REFUSED(call(good, good, -1), "count of vectors is -1");
  EXPECT_REFUSED(SUNLinSol_GpuChol_SolveMany(f.S.get(), 1, nullptr, nullptr), "b is NULL");
  EXPECT_REFUSED(call({u.get(), nullptr}, good), "x[1] is NULL");
  EXPECT_REFUSED(call(good, {u.get(), too_long.get()}), "b[1]");
  EXPECT_REFUSED(call({u.get(), u.get()}, good), "x[0] and x[1] share their values");
  EXPECT_REFUSED(call({v.get(), u.get()}, good), "x[1] would overwrite b[0]");
  EXPECT_THAT(values_of(u.get()), ElementsAre(4));
  EXPECT_THAT(values_of(v.get()), ElementsAre(6));
}

ON_BOTH_BACKENDS(SolveMany);

}  // namespace
}  // namespace tests
