// With default settings, a block's tolerances hold whatever its neighbours do.
#include <arkode/arkode_arkstep.h>
#include <cvodes/cvodes.h>
#include <idas/idas.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include <cmath>

#include "sunlinsol_gpuchol/sundials/driver.hpp"

namespace tests {
namespace {

using support::check;
using Values = Problem::Values;

constexpr double kTurnsUntil = 7;

// The last block turns on a circle, and all others rest.
Problem one_turning_among(int blocks) {
  const auto rates = [](double, const Values& y) {
    Values f(y.size());
    f.end()[-2] = -3 * y.end()[-1];
    f.end()[-1] = 3 * y.end()[-2];
    return f;
  };
  const auto jacobian = [](double, const Values& y) {
    Values j(2 * y.size());
    j.end()[-3] = -3;
    j.end()[-2] = 3;
    return j;
  };
  Values start(std::size_t{2} * blocks);
  for (std::size_t k = 0; k < start.size(); k += 2) start[k] = 1;
  return {full_system(blocks, 2, Values(4)), start, rates, jacobian, 1e-5, 1e-8};
}

double error_of_turning(const Values& y) {
  return std::hypot(y.end()[-2] - std::cos(3 * kTurnsUntil),
                    y.end()[-1] - std::sin(3 * kTurnsUntil));
}

support::LinearSolver gmres(N_Vector y, SUNMatrix A) {
  return support::krylov_solver(own(SUNLinSol_SPGMR(y, SUN_PREC_LEFT, 0, y->sunctx)),
                                own(SUNGpuPrec_ILU0(A)));
}

class DefaultNorm : public DriverTest {
 protected:
  void expect_as_accurate_as_alone(const Route& route, int blocks) const {
    SCOPED_TRACE(testing::Message() << route << ", " << blocks << " blocks");
    const Outcome alone = integrate(one_turning_among(1), route, kTurnsUntil);
    const Outcome among = integrate(one_turning_among(blocks), route, kTurnsUntil);
    ASSERT_EQ(among.flag, 0) << last_error();
    EXPECT_LE(error_of_turning(among.y), 1.5 * error_of_turning(alone.y));
    EXPECT_LE(among.steps, 1.25 * alone.steps);
  }
};

TEST_P(DefaultNorm, HoldsOnEveryRouteAndInEitherOrderOfCalls) {
  for (Route route : direct_routes()) {
    for (const bool solver_first : {false, true}) {
      route.solver_before_init = solver_first;
      expect_as_accurate_as_alone(route, solver_first ? 17 : 1000);
    }
  }
  expect_as_accurate_as_alone({}, 16);
  expect_as_accurate_as_alone({}, 20'000);
}

TEST_P(DefaultNorm, HoldsWithAKrylovSolver) {
  for (const Package package : {Package::cvode, Package::ida, Package::arkode}) {
    expect_as_accurate_as_alone({package, Attachment::plain, false, gmres}, 1000);
  }
}

TEST_P(DefaultNorm, CostsAKrylovSolverNoMoreStepsThanADirectOne) {
  const Outcome direct = integrate(robertson(1000), {}, 40);
  const Outcome krylov = integrate(robertson(1000), {{}, {}, false, gmres}, 40);
  ASSERT_EQ(krylov.flag, 0) << last_error();
  EXPECT_LE(krylov.steps, 1.3 * direct.steps);
  EXPECT_LE(relative_error(krylov.y, direct.y), 1e-4);
}

// Kokkos' vector makes its clones like this.
TEST_P(DefaultNorm, HoldsForAVectorWhoseClonesGetFreshOperations) {
  static N_Vector (*const fresh_clone)(N_Vector) = [](N_Vector model) {
    N_Vector clone = N_VNew_Serial(N_VGetLength(model), model->sunctx);
    clone->ops->nvclone = fresh_clone;
    return clone;
  };
  const Problem problem = one_turning_among(1000);
  for (const Package package : {Package::cvode, Package::ida, Package::arkode}) {
    for (const bool solver_first : {false, true}) {
      const Route route{package, Attachment::plain, solver_first};
      support::Vector y = support::make_host_vector(problem.start, context());
      y->ops->nvclone = fresh_clone;
      const support::Matrix A = matrix(problem.pattern);
      Driver driver(problem, route, std::move(y), A.get());
      ASSERT_EQ(driver.advance(kTurnsUntil), 0) << last_error();
      const Outcome alone = integrate(one_turning_among(1), route, kTurnsUntil);
      EXPECT_LE(error_of_turning(driver.values()), 1.5 * error_of_turning(alone.y)) << route;
    }
  }
}

TEST_P(DefaultNorm, OneCallAsksForTheAverageInstead) {
  const Problem problem = one_turning_among(1000);
  const Outcome by_default = integrate(problem, {}, kTurnsUntil);
  const support::Matrix A = matrix(problem.pattern);
  Driver driver(problem, {}, vector(problem.start), A.get());
  check(SUNGpuSparse_UseAverageNorm(A.get()));
  ASSERT_EQ(driver.advance(kTurnsUntil), 0);
  EXPECT_LT(driver.steps(), 0.8 * by_default.steps);
}

TEST_P(DefaultNorm, TheWorstBlockIsOneWithANaN) {
  for (const int blocks : {16, 17, 1000}) {
    const Factored f = prepare(random_system(blocks, 3));
    Values values(std::size_t{3} * blocks, 1);
    const support::Vector x = vector(values), weights = vector(values);
    check(SUNGpuSparse_UseWorstBlockNorm(x.get(), f.A.get()));
    values[1] = 1e300;
    for (const int block : {5, blocks - 1}) {
      Values spoilt = values;
      spoilt[3 * block + 2] = NAN;
      support::set_values(x.get(), spoilt);
      sunindextype worst = -1;
      check(SUNGpuSparse_GetWorstBlock(x.get(), weights.get(), &worst));
      EXPECT_EQ(worst, block);
    }
  }
}

// In block 11 alone, y' = y^2 blows up at t = 1.
TEST_P(DefaultNorm, NamesTheBlockThatStopsAStep) {
  const auto rates = [](double, const Values& y) {
    Values f(y.size());
    f[11] = y[11] * y[11];
    return f;
  };
  const Problem problem{full_system(17, 1, {0}), Values(17, 1), rates, {}, 1e-4, 1e-8};
  for (const Package package : {Package::cvode, Package::ida}) {
    const support::Matrix A = matrix(problem.pattern);
    Driver driver(problem, {package, Attachment::differences}, vector(problem.start), A.get());
    EXPECT_LT(driver.advance(2), 0);
    EXPECT_EQ(get(SUNGpuSparse_GetLimitingBlock, A.get()), 11);
    if (SUNDIALS_VERSION_MAJOR >= 7) {
      EXPECT_THAT(last_error(), HasSubstr("block 11 "));
    }
  }
}

// Block 11's constraint, z^2 + 1 = 0, has no solution.
TEST_P(DefaultNorm, NamesTheBlockThatHasNoConsistentStart) {
  const IDAResFn residual = [](double, N_Vector y, N_Vector, N_Vector result, void*) {
    Values r = values_of(y);
    for (std::size_t k = 0; k < r.size(); ++k) r[k] = r[k] * r[k] + (k == 11 ? 1 : -1);
    support::set_values(result, r);
    return 0;
  };
  const IDALsJacFn jacobian = [](double, double, N_Vector y, N_Vector, N_Vector, SUNMatrix J, void*,
                                 N_Vector, N_Vector, N_Vector) {
    Values j = values_of(y);
    for (double& value : j) value *= 2;
    return SUNMatrix_GpuSparse_SetValues(J, j.data());
  };
  const Factored f = prepare(full_system(17, 1, {0}));
  const support::Vector y = vector(Values(17, 1.5)), zero = vector(Values(17));
  const std::shared_ptr<void> ida(IDACreate(context()), [](void* memory) { IDAFree(&memory); });
  check(IDAInit(ida.get(), residual, 0, y.get(), zero.get()));
  check(IDASStolerances(ida.get(), 1e-6, 1e-8));
  check(IDASetId(ida.get(), zero.get()));
  check(IDASetLinearSolver(ida.get(), f.S.get(), f.A.get()));
  check(IDASetJacFn(ida.get(), jacobian));
  EXPECT_LT(IDACalcIC(ida.get(), IDA_YA_YDP_INIT, 1), 0);
  EXPECT_EQ(get(SUNGpuSparse_GetLimitingBlock, f.A.get()), 11);
  if (SUNDIALS_VERSION_MAJOR >= 7) {
    EXPECT_THAT(last_error(), HasSubstr("block 11 "));
  }
}

ON_BOTH_BACKENDS(DefaultNorm);

}  // namespace
}  // namespace tests
