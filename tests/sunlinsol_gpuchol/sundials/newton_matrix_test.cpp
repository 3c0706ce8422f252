// Given a wrong Newton matrix, an iteration takes tiny corrections and seems to converge. Each of
// these ways to get one must end in the right answer, or in an error.
#include <arkode/arkode_arkstep.h>
#include <kinsol/kinsol.h>
#include <sunlinsol/sunlinsol_gpuchol_arkode.h>
#include <sunlinsol/sunlinsol_gpuchol_cvodes.h>

#include <algorithm>
#include <cmath>

#include "common/decay.hpp"
#include "sunlinsol_gpuchol/sundials/driver.hpp"

namespace tests {
namespace {

using support::check;
using Values = Problem::Values;

Problem exponential(int blocks, double rate) {
  const auto rates = [rate](double, Values y) {
    for (double& value : y) value *= -rate;
    return y;
  };
  const auto jacobian = [rate](double, const Values& y) { return Values(y.size(), -rate); };
  return {full_system(blocks, 1, {0}), Values(blocks, 1), rates, jacobian, 1e-6, 1e-10};
}

// A turns into B from t = 1 on, in the last block alone; B turns back, and A also turns into C.
Problem switched_on_late(int blocks) {
  const auto rates = [](double t, const Values& y) {
    Values f(y.size());
    for (std::size_t k = 0; k < y.size(); k += 3) {
      const double to_b = (t >= 1 && k + 3 == y.size() ? 1e6 * y[k] : 0) - 1e8 * y[k + 1];
      f[k] = -to_b - y[k];
      f[k + 1] = to_b;
      f[k + 2] = y[k];
    }
    return f;
  };
  Values start;
  for (int b = 0; b < blocks; ++b) start.insert(start.end(), {1, 0.5, 0.1});
  return {full_system(blocks, 3, Values(9)), start, rates, {}, 1e-6, 1e-10};
}

class NewtonMatrix : public DriverTest {
 protected:
  support::Matrix probe(Problem problem) const {
    const SUNGpuJacRhsFn rates = [](double t, N_Vector y, N_Vector slope, void* data) {
      support::set_values(slope, static_cast<Problem*>(data)->rates(t, values_of(y)));
      return 0;
    };
    return support::Matrix(SUNGpuJac_Probe(rates, 0, vector(problem.start).get(), &problem,
                                           problem.pattern.blocks, problem.pattern.n,
                                           SUNGPUSPARSE_BLOCK_MAJOR, memory(), nullptr));
  }
};

TEST_P(NewtonMatrix, AnEntryThatProbingCouldNotSeeIsNamed) {
  for (const int blocks : {1, 16, 17, 1000}) {
    const Problem problem = switched_on_late(blocks);
    for (const Route& route : direct_routes()) {
      const bool differences = route.attachment == Attachment::differences ||
                               route.attachment == Attachment::fused_differences;
      if (!differences || (blocks != 17 && route.package != Package::cvode)) continue;
      SCOPED_TRACE(testing::Message() << route << ", " << blocks << " blocks");
      if (route.package != Package::ida) {
        const support::Matrix A = probe(problem);
        Driver driver(problem, route, vector(problem.start), A.get());
        EXPECT_LT(driver.advance(4), 0);
        EXPECT_THAT(last_error(), HasSubstr("lacks entry (1, 0)"));
        EXPECT_THAT(last_error(), HasSubstr("block " + std::to_string(blocks - 1)));
      }
      if (route.package == Package::cvode) {
        const Outcome with_full_pattern = integrate(problem, route, 4);
        ASSERT_EQ(with_full_pattern.flag, 0) << last_error();
        EXPECT_NEAR(with_full_pattern.y.end()[-3], 0.02802, 1e-5);
      }
    }
  }
}

TEST_P(NewtonMatrix, AnEntryThatAGivenPatternLacksIsNamed) {
  Problem problem = robertson(17);
  problem.pattern = {17, 3, {0, 3, 5, 7}, {0, 1, 2, 0, 1, 1, 2}, Values(std::size_t{17} * 7)};
  for (const Package package : {Package::cvode, Package::ida, Package::arkode}) {
    EXPECT_LT(integrate(problem, {package, Attachment::differences}, 40).flag, 0);
    EXPECT_THAT(last_error(), HasSubstr("lacks entry (1, 2)"));
  }
}

TEST_P(NewtonMatrix, ProbingSeesATemperatureBesideNumberDensities) {
  const auto rates = [](double, const Values& y) {
    const double temperature = std::clamp(y[2], 200.0, 5000.0);
    const double r = 1e9 * y[0] * std::exp(-6000 / temperature);
    return Values{-r, r, 2e-17 * r - 1e6 * (temperature - 300)};
  };
  const Problem problem{full_system(1, 3, Values(9)), {2.5e19, 0, 300}, rates, {}, 1e-4, 1};
  const support::Matrix A = probe(problem);
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockNNZ(A.get()), 6);
  Driver driver(problem, {Package::cvode, Attachment::differences}, vector(problem.start), A.get());
  ASSERT_EQ(driver.advance(1), 0) << last_error();
  EXPECT_LE(driver.steps(), 100);
  EXPECT_NEAR(driver.values()[0] / 2.5e19, std::exp(-1e9 * std::exp(-20)), 1e-3);
}

TEST_P(NewtonMatrix, ProbingRefusesAFunctionThatIsNotFiniteInOneBlock) {
  Problem problem = exponential(17, 1);
  problem.rates = [](double, Values y) {
    y[11] = NAN;
    return y;
  };
  EXPECT_EQ(probe(problem), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("block 11"));
}

TEST_P(NewtonMatrix, ADiagonalThatIsNotStoredIsNotShiftedTwice) {
  const System jacobian{1, 2, {0, 2, 3}, {0, 1, 0}, {-2, 1, 1}};
  const Factored f = prepare(jacobian);
  ASSERT_NE(SUNMatrix_GpuSparse_Data(f.A.get()), nullptr);
  check(SUNMatScaleAddI(-0.5, f.A.get()));
  EXPECT_REFUSED(SUNMatScaleAddI(-0.5, f.A.get()), "diagonal");

  check(SUNMatZero(f.A.get()));
  check(SUNMatrix_GpuSparse_SetValues(f.A.get(), jacobian.values.data()));
  check(SUNMatScaleAddI(-0.5, f.A.get()));
  check(f.setup());
  EXPECT_LE(relative_error(solve(f, {3, 1}), {2, 2}), 1e-15);
}

TEST_P(NewtonMatrix, AMatrixThatAnotherIntegratorHasTakenIsRefused) {
  for (const Route& route : direct_routes()) {
    SCOPED_TRACE(testing::Message() << route);
    const Problem slow = exponential(17, 1), fast = exponential(17, 1e8);
    const support::Matrix A = matrix(slow.pattern);
    Driver first(slow, route, vector(slow.start), A.get());
    const Driver second(fast, route, vector(fast.start), A.get());
    if (route.attachment == Attachment::plain) {
      ASSERT_EQ(first.advance(3), 0) << last_error();
      EXPECT_NEAR(first.values()[0], std::exp(-3), 1e-5);
    } else {
      EXPECT_LT(first.advance(3), 0);
      EXPECT_THAT(last_error(), HasSubstr("another integrator"));
    }
  }
}

TEST_P(NewtonMatrix, CvodesOwnCallsWorkAfterTheFusedAttachment) {
  const Problem problem = exponential(17, 2);
  const support::Matrix A = matrix(problem.pattern);
  Driver driver(problem, {Package::cvode, Attachment::fused}, vector(problem.start), A.get());
  ASSERT_EQ(driver.advance(1), 0);
#if SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= 605
  SUNMatrix saved = nullptr;
  check(CVodeGetJac(driver.memory(), &saved));
  Values values(17);
  check(SUNMatrix_GpuSparse_GetValues(saved, values.data()));
  EXPECT_THAT(values, testing::Each(-2));
#endif
  check(CVodeSetJacFn(driver.memory(), Driver::jacobian));
  check(CVodeSetJacEvalFrequency(driver.memory(), 1));
  ASSERT_EQ(driver.advance(3), 0) << last_error();
  EXPECT_NEAR(driver.values()[0] / std::exp(-6), 1, 1e-4);
}

// With a mass of m, the rates are m times the slopes. Measured with the weights of the state, they
// would make the increments so large that they jump across all curvature.
TEST_P(NewtonMatrix, DifferencesSuitAMassMatrixOfAnySize) {
  static double mass = 1;
  const ARKLsMassFn write_mass = [](double, SUNMatrix M, void*, N_Vector, N_Vector, N_Vector) {
    return SUNMatScaleAddI(0, M) + SUNMatScaleAdd(mass - 1, M, M);
  };
  std::vector<long> steps;
  for (const double size : {1.0, 0x1p50}) {
    mass = size;
    Problem problem = robertson(17);
    problem.rates = [plain = problem.rates](double t, const Values& y) {
      Values f = plain(t, y);
      for (double& value : f) value *= mass;
      return f;
    };
    const Factored m = prepare(problem.pattern);
    const support::Matrix A = matrix(problem.pattern);
    Driver driver(problem, {Package::arkode, Attachment::differences}, vector(problem.start),
                  A.get());
    check(ARK(SetMassLinearSolver)(driver.memory(), m.S.get(), m.A.get(), SUNFALSE));
    check(ARK(SetMassFn)(driver.memory(), write_mass));
    check(ARK(ResStolerance)(driver.memory(), mass * problem.atol));
    ASSERT_EQ(driver.advance(40), 0) << last_error();
    EXPECT_NEAR(driver.values()[0], 0.71583, 1e-4);
    steps.push_back(driver.steps());
  }
  EXPECT_NEAR(steps[1], steps[0], 0.2 * steps[0]);
}

// Weights decide only whether factors fit a float. So KINSOL's, which scale residuals, can do no
// harm.
TEST_P(NewtonMatrix, KinsolsScalingDoesNotSpoilSinglePrecision) {
  static const System system = random_system(17, 24, {0.5});
  static const Values solution = random_vector(system.length());
  const KINSysFn residual = [](N_Vector u, N_Vector result, void*) {
    Values error = values_of(u);
    std::transform(error.begin(), error.end(), solution.begin(), error.begin(), std::minus());
    support::set_values(result, system.multiply(error));
    return 0;
  };
  const KINLsJacFn jacobian = [](N_Vector, N_Vector, SUNMatrix J, void*, N_Vector, N_Vector) {
    return SUNMatrix_GpuSparse_SetValues(J, system.values.data());
  };
  for (const double decades : {0, 10, 40}) {
    Values scale = random_vector(system.length(), 3);
    for (double& value : scale) value = std::pow(10, -decades * std::abs(value));
    const Factored f = prepare(system);
    check(SUNLinSol_GpuChol_SetPrecision(f.S.get(), SUNGPUCHOL_SINGLE));
    const support::Vector u = vector(Values(system.length())), scaling = vector(scale);
    const Integrator kinsol(KINCreate(context()), [](void* memory) { KINFree(&memory); });
    check(KINInit(kinsol.get(), residual, u.get()));
    check(KINSetLinearSolver(kinsol.get(), f.S.get(), f.A.get()));
    check(KINSetJacFn(kinsol.get(), jacobian));
    check(KINSetMaxNewtonStep(kinsol.get(), 1e3));
    ASSERT_EQ(KINSol(kinsol.get(), u.get(), KIN_NONE, scaling.get(), scaling.get()), 0);
    EXPECT_LE(relative_error(values_of(u.get()), solution), 1e-6) << decades << " decades";
  }
}

ON_BOTH_BACKENDS(NewtonMatrix);

}  // namespace
}  // namespace tests
