#include <cvodes/cvodes.h>

#include <algorithm>
#include <array>

#include "common/decay.hpp"

namespace tests {
namespace {

class Cvodes : public DecayTest {
 protected:
  Integrator start(bool with_jacobian = true) {
    Integrator cvode(CVodeCreate(CV_BDF, context()), [](void* memory) { CVodeFree(&memory); });
    support::set_values(y.get(), Decay::start());
    EXPECT_EQ(CVodeInit(cvode.get(), Decay::rates, 0, y.get()), 0);
    EXPECT_EQ(CVodeSetUserData(cvode.get(), &decay), 0);
    EXPECT_EQ(CVodeSStolerances(cvode.get(), 1e-9, 1e-11), 0);
    EXPECT_EQ(CVodeSetMaxNumSteps(cvode.get(), 10'000), 0);
    EXPECT_EQ(CVodeSetLinearSolver(cvode.get(), f.S.get(), f.A.get()), 0);
    EXPECT_EQ(CVodeSetJacFn(cvode.get(), with_jacobian ? Decay::jacobian : nullptr), 0);
    return cvode;
  }

  int advance(const Integrator& cvode, double end = 1) {
    return CVode(cvode.get(), end, y.get(), &time, CV_NORMAL);
  }

  // The derivative of the solution by `speed`, from central differences of its formula.
  static std::vector<double> derivative_at(double t) {
    std::vector<double> result = Decay{1 + 1e-5}.solution(t);
    const std::vector<double> lower = Decay{1 - 1e-5}.solution(t);
    for (int k = 0; k < Decay::kLength; ++k) result[k] = (result[k] - lower[k]) / 2e-5;
    return result;
  }
};

TEST_P(Cvodes, SurvivesOneFailedSetupAndStopsAfterTen) {
  decay.bad_jacobians = 1;
  ASSERT_EQ(advance(start()), 0);
  expect_solution_at(1);
  decay = {1, 0, kAlways};
  EXPECT_EQ(advance(start()), CV_CONV_FAILURE);
  EXPECT_EQ(decay.jacobians, 10);
}

TEST_P(Cvodes, NeedsAJacobianCallback) { EXPECT_EQ(advance(start(false)), CV_LINIT_FAIL); }

TEST_P(Cvodes, AThousandRestartsNeedNoMoreMemory) {
  const Integrator cvode = start();
  std::size_t bytes = 0;
  for (int restart = 0; restart < 1000; ++restart) {
    ASSERT_EQ(CVodeReInit(cvode.get(), 1, host(decay.solution(1)).get()), 0);
    ASSERT_EQ(advance(cvode, 1 + 1e-7), 0);
    if (restart == 0) bytes = f.solver_bytes();
  }
  EXPECT_EQ(f.solver_bytes(), bytes);
  expect_solution_at(1 + 1e-7);
}

TEST_P(Cvodes, SolverMatrixAndIntegratorGoInAnyOrder) {
  std::array order{0, 1, 2};
  do {
    f = prepare(Decay::pattern());
    Integrator cvode = start();
    ASSERT_EQ(advance(cvode, 1e-4), 0);
    expect_solution_at(1e-4);
    for (const int which : order)
      which == 0 ? cvode.reset() : which == 1 ? f.S.reset() : f.A.reset();
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_P(Cvodes, ForwardSensitivitiesInEachMode) {
  for (const int mode : {CV_SIMULTANEOUS, CV_STAGGERED, CV_STAGGERED1}) {
    const Integrator cvode = start();
    const support::Vector sensitivity = host(std::vector<double>(Decay::kLength));
    N_Vector list = sensitivity.get();
    ASSERT_EQ(CVodeSensInit1(cvode.get(), 1, mode, nullptr, &list), 0);
    double absolute_tolerance = 1e-7;  // the right-hand side comes from differences
    ASSERT_EQ(CVodeSensSStolerances(cvode.get(), 1e-7, &absolute_tolerance), 0);
    ASSERT_EQ(CVodeSetSensErrCon(cvode.get(), SUNTRUE), 0);
    ASSERT_EQ(CVodeSetSensParams(cvode.get(), &decay.speed, nullptr, nullptr), 0);
    ASSERT_EQ(advance(cvode), 0);
    ASSERT_EQ(CVodeGetSens(cvode.get(), &time, &list), 0);
    EXPECT_LE(relative_error(values_of(list), derivative_at(1)), 1e-5) << mode;
  }
}

// The last weights that the solver was given are then those of the sensitivities.
TEST_P(Cvodes, SinglePrecisionGoesOnOnceTheSensitivitiesAreFreed) {
  ASSERT_EQ(SUNLinSol_GpuChol_SetPrecision(f.S.get(), SUNGPUCHOL_SINGLE), 0);
  const Integrator cvode = start();
  const support::Vector sensitivity = host(std::vector<double>(Decay::kLength));
  N_Vector list = sensitivity.get();
  ASSERT_EQ(CVodeSensInit1(cvode.get(), 1, CV_STAGGERED, nullptr, &list), 0);
  ASSERT_EQ(CVodeSensEEtolerances(cvode.get()), 0);
  ASSERT_EQ(CVodeSetSensParams(cvode.get(), &decay.speed, nullptr, nullptr), 0);
  ASSERT_EQ(CVodeSetLSetupFrequency(cvode.get(), 1), 0);
  ASSERT_EQ(advance(cvode, 0.01), 0);
  CVodeSensFree(cvode.get());
  ASSERT_EQ(advance(cvode), 0) << last_error();
  expect_solution_at(1);
}

// The adjoint of the sum of all v at t = 1. At t = 0 it is that sum's derivative by the start, and
// for u that is v(1) itself, since the system is linear.
TEST_P(Cvodes, AnAdjointRunWithASecondSolver) {
  const Integrator cvode = start();
  void* memory = cvode.get();
  int checkpoints = 0;
  int which = 0;
  ASSERT_EQ(CVodeAdjInit(memory, 100, CV_HERMITE), 0);
  ASSERT_EQ(CVodeF(memory, 1, y.get(), &time, CV_NORMAL, &checkpoints), 0);

  const auto rates = [](double, N_Vector, N_Vector adjoint, N_Vector slope, void*) {
    const double* in = N_VGetArrayPointer(adjoint);
    double* out = N_VGetArrayPointer(slope);
    for (int b = 0; b < Decay::kBlocks; ++b, in += 2, out += 2) {
      out[0] = Decay().rate(b) * in[0] - Decay::kFast * in[1];
      out[1] = Decay::kFast * in[1];
    }
    return 0;
  };
  const auto jacobian = [](double, N_Vector, N_Vector, N_Vector, SUNMatrix J, void*, N_Vector,
                           N_Vector, N_Vector) {
    return Decay().write_jacobian(J, 0) + SUNMatScaleAdd(-2, J, J);
  };
  System transpose = Decay::pattern();
  transpose.format = System::Format::csc;
  const Factored backward = prepare(transpose);
  const support::Vector adjoint = host(Decay::start());
  N_VLinearSum(-1, adjoint.get(), 1, host(std::vector<double>(Decay::kLength, 1)).get(),
               adjoint.get());
  ASSERT_EQ(CVodeCreateB(memory, CV_BDF, &which), 0);
  ASSERT_EQ(CVodeInitB(memory, which, rates, 1, adjoint.get()), 0);
  ASSERT_EQ(CVodeSStolerancesB(memory, which, 1e-9, 1e-11), 0);
  ASSERT_EQ(CVodeSetLinearSolverB(memory, which, backward.S.get(), backward.A.get()), 0);
  ASSERT_EQ(CVodeSetJacFnB(memory, which, jacobian), 0);
  ASSERT_GE(CVodeB(memory, 0, CV_NORMAL), 0);
  ASSERT_EQ(CVodeGetB(memory, which, &time, adjoint.get()), 0);
  for (int k = 0; k < Decay::kLength; k += 2)
    EXPECT_NEAR(values_of(adjoint.get())[k], decay.solution(1)[k + 1], 1e-6);
}

ON_BOTH_BACKENDS(Cvodes);

}  // namespace
}  // namespace tests
