// Tolerances, limits on steps, and the inputs and outputs of each cell.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Options = IntegratorTest;
ON_BOTH_BACKENDS(Options);

// A slow decay, and an oscillation that is much dearer to follow.
Model slow_and_fast() { return {{-y(0), 20 * cos(20 * t())}}; }

TEST_EACH_METHOD(Options, EachUnknownHasItsOwnTolerance) {
  Integration integration(scheme, slow_and_fast());
  const auto run = [&](const Values& atol) {
    check(SUNGpuIntegrator_SetTolerances(integration.get(), 0, atol.data()));
    return integration.advance({{1, 0}}, 0, 1);
  };
  const Outcome slow = run({1e-7, 1e3}), fast = run({1e3, 1e-7});
  EXPECT_NEAR(slow.y[0], std::exp(-1), 3e-6);
  EXPECT_NEAR(fast.y[1], std::sin(20), 3e-5);
  EXPECT_LT(2 * slow.statistics.steps, fast.statistics.steps);
}

TEST_EACH_METHOD(Options, ScalingACellAndItsToleranceScalesItsResult) {
  for (const Jacobian jacobian : {Jacobian::analytic, Jacobian::differences}) {
    Integration integration(scheme, {{-y(0) * (y(0) / p()), y(0) - y(1)}}, jacobian);
    integration.set_tolerances(1e-6, 1e-6);
    const Values scales{1, 0x1p-300, 0x1p300};
    Cells cells{{scales[0], 0, scales[1], 0, scales[2], 0}, scales};
    cells.atol_scale = scales;
    const Outcome outcome = integration.advance(cells, 0, 9);
    for (int cell = 0; cell < 3; ++cell) {
      EXPECT_NEAR(outcome.of({cell}).y[0] / scales[cell], 0.1, 2e-5) << name_of(jacobian);
      EXPECT_NEAR(outcome.evaluations[cell], outcome.evaluations[0], 20) << name_of(jacobian);
    }
  }
}

TEST_EACH_METHOD(Options, ARelativeToleranceAloneIsEnough) {
  Integration integration(scheme, {{-y(0), y(0), 0 * y(2)}});
  integration.set_tolerances(1e-6, 1e-300);
  const Outcome outcome = integration.advance({{1, 0, 0}}, 0, 20);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_NEAR(outcome.y[0] / std::exp(-20), 1, 1e-3);
}

TEST_EACH_METHOD(Options, UnknownsOutsideTheNormDoNotLimitTheStep) {
  Integration integration(scheme, slow_and_fast());
  const Outcome both = integration.advance({{1, 0}}, 0, 1);
  check(SUNGpuIntegrator_SetErrorNorm(integration.get(), Integers{1, 0}.data()));
  const Outcome first = integration.advance({{1, 0}}, 0, 1);
  EXPECT_NEAR(first.y[0], std::exp(-1), 5e-6);
  EXPECT_LT(2 * first.statistics.steps, both.statistics.steps);
  check(SUNGpuIntegrator_SetErrorNorm(integration.get(), nullptr));
  EXPECT_TRUE(same_bits(integration.advance({{1, 0}}, 0, 1), both));
}

TEST_EACH_METHOD(Options, ANanOutsideTheNormStillFailsTheCell) {
  Integration integration(scheme, {{-y(0), sqrt(0.5 - t())}});
  check(SUNGpuIntegrator_SetErrorNorm(integration.get(), Integers{1, 0}.data()));
  const Outcome outcome = integration.advance({{1, 0}}, 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_NOT_FINITE));
  EXPECT_TRUE(std::isfinite(outcome.y[1]));
}

TEST_EACH_METHOD(Options, TheLargestStepCatchesAPulse) {
  Integration integration(scheme, {{exp(-1e4 * (t() - 3.3) * (t() - 3.3))}});
  integration.set_tolerances(1e-6, 1e-9);
  integration.set_step_limits(0, 0.02);
  Cells cells{{0}};
  cells.step = {5};
  const Outcome outcome = integration.advance(cells, 0, 4);
  EXPECT_NEAR(outcome.y[0], std::sqrt(M_PI) / 100, 1e-6);
  EXPECT_GE(outcome.statistics.steps, 200);
}

TEST_EACH_METHOD(Options, TheSmallestStepFailsACellThatNeedsLess) {
  Integration integration(scheme, {{p() * cos(p() * t())}});
  integration.set_tolerances(1e-3, 1e-3);
  integration.set_step_limits(0.01, 0);
  Cells cells = cells_from({0}, {0.1, 1e3, 0.1});
  cells.t1 = {1, 1, 1e-5};
  const Outcome outcome = integration.advance(cells, 0, 0);
  EXPECT_THAT(outcome.status, ElementsAre(0, SUNGPU_CELL_STEP_TOO_SMALL, 0));
}

TEST_EACH_METHOD(Options, TheLimitOnStepsCountsFromEachOutput) {
  Integration integration(scheme, decay());
  integration.set_step_limits(0, 0.01);
  check(SUNGpuIntegrator_SetMaxSteps(integration.get(), 50));
  const Outcome stopped = integration.advance({{1}}, 0, 1);
  EXPECT_THAT(stopped.status, ElementsAre(SUNGPU_CELL_TOO_MANY_STEPS));
  EXPECT_EQ(stopped.statistics.steps, 50);
  EXPECT_TRUE(near(stopped.y, {std::exp(-stopped.t_reached[0])}, 5e-6));
  integration.set_output_times({0.2, 0.4});
  integration.set_stops({0.6, 0.8});
  EXPECT_TRUE(all_done(integration.advance({{1}}, 0, 1)));
}

TEST_EACH_METHOD(Options, AWarmStartSavesWork) {
  Integration integration(scheme, robertson().model);
  integration.set_tolerances(1e-4, 1e-10);
  const auto run_in_pieces = [&](bool warm) {
    Cells cells{{1, 0, 0}};
    long long evaluations = 0;
    for (int piece = 0; piece < 10; ++piece) {
      const Outcome outcome = integration.advance(cells, 4 * piece, 4 * piece + 4);
      EXPECT_GT(outcome.step[0], 0);
      evaluations += outcome.statistics.evaluations;
      cells.y = outcome.y;
      if (warm) cells.step = outcome.step;
    }
    EXPECT_TRUE(near(cells.y, {0.715827, 9.18553e-6, 0.284164}, 1e-3));
    return evaluations;
  };
  // BDF starts at order 1 either way, so it has little to gain.
  const long long cold = run_in_pieces(false);
  EXPECT_LT(run_in_pieces(true), scheme.method == SUNGPU_BDF ? cold * 11 / 10 : cold);
}

TEST_EACH_METHOD(Options, AnyFirstStepGivesTheRightResult) {
  Integration integration(scheme, robertson().model);
  Cells cells = cells_from({1, 0, 0}, Values(5));
  cells.step = {5e-324, 1e-30, 1e-3, 40, 1e300};
  const Outcome outcome = integration.advance(cells, 0, 40);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, repeated({0.715827, 9.18553e-6, 0.284164}, 5), 1e-5));
}

TEST_EACH_METHOD(Options, SkippedCellsAreLeftAlone) {
  Integration integration(scheme, {{-y(0) + forbid(p())}});
  Cells cells{{1, 5, kNan, 1}, {0, 1, 1, 0}};
  cells.skip = {0, 1, -3, 0};
  const Outcome outcome = integration.advance(cells, 0, 1);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, {std::exp(-1), 5, kNan, std::exp(-1)}, 5e-6));
  EXPECT_THAT(outcome.of({1, 2}).evaluations, ElementsAre(0, 0));
  EXPECT_EQ(outcome.forbidden_cells, 0);
  cells.skip = {1, 1, 1, 1};
  EXPECT_EQ(integration.advance(cells, 0, 1).statistics.evaluations, 0);
}

TEST_EACH_METHOD(Options, AnAutonomousProblemSavesARosenbrockEvaluation) {
  Integration integration(scheme, decay());
  const Outcome before = integration.advance({{1}}, 0, 1);
  check(SUNGpuIntegrator_SetAutonomous(integration.get(), SUNTRUE));
  const Outcome after = integration.advance({{1}}, 0, 1);
  EXPECT_EQ(after.y, before.y);
  EXPECT_GE(before.evaluations[0] - after.evaluations[0],
            scheme.method == SUNGPU_BDF ? 0 : before.statistics.steps);
}

TEST_P(Options, BdfReusesJacobiansAsLongAsItIsTold) {
  Integration integration(with(SUNGPU_BDF), decay());
  const SUNGpuStatistics usual = integration.advance({{1}}, 0, 20).statistics;
  EXPECT_LT(10 * usual.jacobians, usual.steps);
  EXPECT_LT(2 * usual.factorisations, usual.steps);
  check(SUNGpuIntegrator_SetJacobianReuse(integration.get(), 1, 1000));
  const SUNGpuStatistics fresh = integration.advance({{1}}, 0, 20).statistics;
  EXPECT_GE(fresh.jacobians, fresh.steps);
}

TEST_P(Options, Rodas3EvaluatesThreeOfItsFourStages) {
  Integration integration(with(SUNGPU_RODAS3), robertson().model);
  check(SUNGpuIntegrator_SetAutonomous(integration.get(), SUNTRUE));
  const SUNGpuStatistics sums = integration.advance({{1, 0, 0}}, 0, 10).statistics;
  constexpr int kForFirstStep = 2;
  EXPECT_EQ(sums.evaluations, kForFirstStep + 3 * (sums.steps + sums.rejected_steps));
}

TEST_EACH_METHOD(Options, StatisticsAgreeWithWhatTheCallbacksSaw) {
  for (const Jacobian jacobian : {Jacobian::analytic, Jacobian::differences}) {
    SCOPED_TRACE(name_of(jacobian));
    Integration integration(scheme, robertson().model, jacobian);
    const Outcome outcome = integration.advance(cells_from({1, 0, 0}, spread(11, 0, 9)), 0, 1);
    const SUNGpuStatistics& sums = outcome.statistics;
    EXPECT_EQ(outcome.evaluations, outcome.seen_evaluations);
    EXPECT_EQ(sums.evaluations,
              std::accumulate(outcome.evaluations.begin(), outcome.evaluations.end(), 0));
    EXPECT_GT(sums.evaluations, sums.steps + sums.rejected_steps);
    EXPECT_GE(sums.jacobians, 11);
    EXPECT_GE(sums.factorisations, sums.jacobians);
    EXPECT_EQ(sums.colours, jacobian == Jacobian::analytic ? 0 : 3);
    EXPECT_EQ(sums.failed_cells + sums.repairs + sums.added_entries + sums.single_precision, 0);
    EXPECT_EQ(integration.advance({}, 0, 1).statistics.evaluations, 0);
  }
}

}  // namespace
}  // namespace tests
