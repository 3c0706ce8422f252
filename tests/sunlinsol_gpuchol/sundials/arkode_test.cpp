#include <arkode/arkode_arkstep.h>

#include "common/decay.hpp"
#include "core/error.hpp"

namespace tests {
namespace {

// Whatever its pattern, the mass matrix is m(t) I.
template <bool Varies>
int mass(double t, SUNMatrix M, void* /*data*/, N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
  const double m = Varies ? 1 + t : 2;
  return SUNMatScaleAddI(0, M) + SUNMatScaleAdd(m - 1, M, M);
}

class Arkode : public DecayTest {
 protected:
  Integrator start() {
    support::set_values(y.get(), Decay::start());
    Integrator ark(ARKStepCreate(nullptr, Decay::rates, 0, y.get(), context()), [](void* memory) {
      ARK(Free)(&memory);
    });
    EXPECT_EQ(ARK(SetUserData)(ark.get(), &decay), 0);
    EXPECT_EQ(ARK(SStolerances)(ark.get(), 1e-8, 1e-10), 0);
    EXPECT_EQ(ARK(SetMaxNumSteps)(ark.get(), 10'000), 0);
    EXPECT_EQ(ARK(SetStopTime)(ark.get(), kEnd), 0);
    EXPECT_EQ(ARK(SetLinearSolver)(ark.get(), f.S.get(), f.A.get()), 0);
    EXPECT_EQ(ARK(SetJacFn)(ark.get(), Decay::jacobian), 0);
    return ark;
  }

  int advance(const Integrator& ark) {
    return ARK(Evolve)(ark.get(), 2 * kEnd, y.get(), &time, ARK_NORMAL);
  }

  int advance_with_mass(const System& pattern, ARKLsMassFn function, bool varies) {
    const Factored m = prepare(pattern);
    const Integrator ark = start();
    EXPECT_EQ(
        ARK(SetMassLinearSolver)(ark.get(), m.S.get(), m.A.get(), varies ? SUNTRUE : SUNFALSE), 0);
    EXPECT_EQ(ARK(SetMassFn)(ark.get(), function), 0);
    return advance(ark);
  }

  static constexpr double kEnd = 0.05;
};

TEST_P(Arkode, SurvivesOneFailedSetupAndStopsAfterTenUnlessItsStepIsFixed) {
  decay.bad_jacobians = 1;
  ASSERT_EQ(advance(start()), ARK_TSTOP_RETURN);
  expect_solution_at(kEnd);
  decay = {1, 0, kAlways};
  EXPECT_EQ(advance(start()), ARK_CONV_FAILURE);
  EXPECT_EQ(decay.jacobians, 10);

  decay = {1, 0, 1};
  const Integrator fixed = start();
  ASSERT_EQ(ARK(SetFixedStep)(fixed.get(), 1e-3), 0);
  EXPECT_EQ(advance(fixed), ARK_CONV_FAILURE);
}

// ARKODE takes any code that it does not list for success.
TEST_P(Arkode, SeesEveryFailureThatSolveCanReport) {
  using sungpu::Fault;
  static Fault injected;
  f.S->ops->solve = [](SUNLinearSolver, SUNMatrix, N_Vector, N_Vector, double) {
    return sungpu::guarded("Solve", sungpu::kSolverCodes,
                           [] { sungpu::fail(injected, "injected"); });
  };
  for (const Fault fault : {Fault::null_argument, Fault::bad_argument, Fault::no_memory,
                            Fault::external, Fault::bad_block}) {
    injected = fault;
    EXPECT_EQ(advance(start()), fault == Fault::bad_block ? ARK_CONV_FAILURE : ARK_LSOLVE_FAIL);
  }
}

// A mass m(t) I stretches time: the solution is that at the integral of 1 / m.
TEST_P(Arkode, AMassMatrixWithinTheJacobiansPattern) {
  const System diagonal{Decay::kBlocks, 2, {0, 1, 2}, {0, 1}, std::vector<double>(Decay::kLength)};
  for (const System& pattern : {Decay::pattern(), diagonal}) {
    ASSERT_EQ(advance_with_mass(pattern, mass<false>, false), ARK_TSTOP_RETURN) << last_error();
    expect_solution_at(kEnd / 2);
    ASSERT_EQ(advance_with_mass(pattern, mass<true>, true), ARK_TSTOP_RETURN) << last_error();
    expect_solution_at(std::log(1 + kEnd));
  }
}

TEST_P(Arkode, AMassMatrixThatIsTooWideOrSingularIsNamed) {
  EXPECT_LT(advance_with_mass(full_system(Decay::kBlocks, 2, {0, 0, 0, 0}), mass<false>, false), 0);
  EXPECT_THAT(last_error(), HasSubstr("(0, 1)"));
  const auto zero = [](double, SUNMatrix M, void*, N_Vector, N_Vector, N_Vector) {
    return SUNMatZero(M);
  };
  EXPECT_EQ(advance_with_mass(Decay::pattern(), zero, false), ARK_MASSSETUP_FAIL);
  EXPECT_THAT(last_error(), HasSubstr("block 0 is singular"));
}

ON_BOTH_BACKENDS(Arkode);

}  // namespace
}  // namespace tests
