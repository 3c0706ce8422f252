#include <kinsol/kinsol.h>

#include "common/decay.hpp"

namespace tests {
namespace {

// The steady state of the decay, which is zero.
class Kinsol : public DecayTest {
 protected:
  Integrator start() {
    Integrator kinsol(KINCreate(context()), [](void* memory) { KINFree(&memory); });
    const auto residual = [](N_Vector u, N_Vector result, void* self) {
      return Decay::rates(0, u, result, self);
    };
    const auto jacobian = [](N_Vector, N_Vector, SUNMatrix J, void* self, N_Vector, N_Vector) {
      return static_cast<Decay*>(self)->write_jacobian(J, 0);
    };
    EXPECT_EQ(KINInit(kinsol.get(), residual, y.get()), 0);
    EXPECT_EQ(KINSetUserData(kinsol.get(), &decay), 0);
    EXPECT_EQ(KINSetLinearSolver(kinsol.get(), f.S.get(), f.A.get()), 0);
    EXPECT_EQ(KINSetJacFn(kinsol.get(), jacobian), 0);
    return kinsol;
  }

  int run(const Integrator& kinsol, int strategy) {
    support::set_values(y.get(), Decay::start());
    const support::Vector ones = host(std::vector<double>(Decay::kLength, 1));
    return KINSol(kinsol.get(), y.get(), strategy, ones.get(), ones.get());
  }
};

TEST_P(Kinsol, ASecondRunUsesTheFactorsOfTheFirst) {
  for (const int strategy : {KIN_NONE, KIN_LINESEARCH}) {
    decay.jacobians = 0;
    const Integrator kinsol = start();
    ASSERT_EQ(run(kinsol, strategy), 0);
    ASSERT_EQ(KINSetNoInitSetup(kinsol.get(), SUNTRUE), 0);
    ASSERT_EQ(run(kinsol, strategy), 0);
    EXPECT_LE(N_VMaxNorm(y.get()), 1e-14);
    EXPECT_EQ(decay.jacobians, 1);
  }
}

TEST_P(Kinsol, ConvergesInSinglePrecisionAndLeavesNoWeightsBehind) {
  ASSERT_EQ(SUNLinSol_GpuChol_SetPrecision(f.S.get(), SUNGPUCHOL_SINGLE), 0);
  ASSERT_EQ(run(start(), KIN_NONE), 0) << last_error();
  EXPECT_LE(N_VMaxNorm(y.get()), 1e-7);
  EXPECT_EQ(f.setup(), 0) << last_error();
}

TEST_P(Kinsol, StopsAtTheFirstFailedSetup) {
  decay.bad_jacobians = 1;
  EXPECT_EQ(run(start(), KIN_NONE), KIN_LSETUP_FAIL);
  EXPECT_THAT(last_error(), HasSubstr("block 2 has a value that is not finite"));
}

ON_BOTH_BACKENDS(Kinsol);

}  // namespace
}  // namespace tests
