// A cell fails alone, with its cause, and keeps its last accepted state.
#include <set>

#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Failure = IntegratorTest;
ON_BOTH_BACKENDS(Failure);

Formula is(const Formula& x, double value) { return heaviside(x - value) * heaviside(value - x); }

// Is 0 where x >= 0, and NaN elsewhere.
Formula nan_below_zero(const Formula& x) { return 0 * sqrt(heaviside(x) - 0.5); }

TEST_EACH_METHOD(Failure, FourCausesAmongTenThousandCells) {
  // The parameter is 0 in a healthy cell, and otherwise chooses the fault.
  enum { kGivesNan = 1, kBlowsUp, kSingular };
  const Model model{{-y(0) + is(p(), kBlowsUp) * (y(0) + 4 * y(0) * y(0)) +
                         nan_below_zero(0.5 - t() * is(p(), kGivesNan)),
                     (1 - is(p(), kSingular)) * (y(1) - 2 * y(0))},
                    diagonal_matrix({1, 0})};
  Integration integration(scheme, model);
  integration.set_tolerances(1e-4, 1e-8);
  Cells cells = cells_from({1, 2}, Values(10'000));
  const Integers bad{0, 4097, 5000, 9999};
  cells.y[0] = kNan;
  cells.parameters[bad[1]] = kGivesNan;
  cells.parameters[bad[2]] = kBlowsUp;
  cells.parameters[bad[3]] = kSingular;

  const Outcome outcome = integration.advance(cells, 0, 1);
  EXPECT_EQ(outcome.code, SUNGPU_CELLS_FAILED);
  EXPECT_EQ(outcome.statistics.failed_cells, 4);
  const Outcome failed = outcome.of(bad);
  EXPECT_THAT(failed.status, ElementsAre(SUNGPU_CELL_NOT_FINITE, SUNGPU_CELL_NOT_FINITE,
                                         SUNGPU_CELL_STEP_TOO_SMALL, SUNGPU_CELL_SINGULAR));
  EXPECT_TRUE(near(failed.t_reached, {0, 0.5, 0.25, 0}, 1e-3));
  EXPECT_TRUE(
      near(failed.of({0, 1, 3}).y, {kNan, 2, std::exp(-0.5), 2 * std::exp(-0.5), 1, 2}, 1e-3));

  const Outcome alone = integration.advance({{1, 2}}, 0, 1);
  EXPECT_TRUE(near(alone.y, {std::exp(-1), 2 * std::exp(-1)}, 1e-3));
  Integers healthy;
  for (int cell = 0; cell < 10'000; ++cell) {
    if (std::count(bad.begin(), bad.end(), cell) == 0) healthy.push_back(cell);
  }
  EXPECT_TRUE(same_bits(outcome.of(healthy), alone.of(Integers(healthy.size(), 0))));
}

TEST_EACH_METHOD(Failure, InputsThatAreNotFinite) {
  Integration integration(scheme, decay());
  Cells cells{{1, 1, kInfinity, 1, 1, 1, 1, 1, 1}};
  cells.step = {kNan, 0, 0, 0, kInfinity, -1, 0, 0, 0};
  cells.t1 = {1, kNan, 1, 1, 1, 1, 1, kInfinity, 1};
  cells.t0 = {0, 0, 0, 0, 0, 0, kNan, 0, 0};
  cells.atol_scale = {1, 1, 1, 1, 1, 1, 1, 1, kNan};
  const Outcome outcome = integration.advance(cells, 0, 1);
  EXPECT_EQ(outcome.code, SUNGPU_CELLS_FAILED);
  const Outcome done = outcome.of({0, 3, 4, 5}), failed = outcome.of({1, 2, 6, 7, 8});
  EXPECT_EQ(done.status, Integers(4, 0));
  EXPECT_TRUE(near(done.y, Values(4, 0.367879), 5e-6));
  EXPECT_EQ(failed.status, Integers(5, SUNGPU_CELL_NOT_FINITE));
  EXPECT_THAT(failed.y, ElementsAre(1, kInfinity, 1, 1, 1));
}

TEST_EACH_METHOD(Failure, InputsThatMakeNoSense) {
  Integration integration(scheme, decay());
  Cells cells{{1, 1, 1}};
  cells.t1 = {-1, 1, 1};
  cells.atol_scale = {1, -1, 1};
  const Outcome outcome = integration.advance(cells, 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_BAD_INPUT, SUNGPU_CELL_BAD_INPUT, 0));
  EXPECT_TRUE(near(outcome.y, {1, 1, std::exp(-1)}, 5e-6));
  EXPECT_THAT(outcome.t_reached, ElementsAre(0, 0, 1));
}

TEST_EACH_METHOD(Failure, ASolutionThatBlowsUp) {
  const Outcome outcome = Integration(scheme, {{y(0) * y(0)}}).advance({{1, 0.25}}, 0, 2);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_STEP_TOO_SMALL, 0));
  EXPECT_NEAR(outcome.t_reached[0], 1, 1e-3);
  EXPECT_TRUE(std::isfinite(outcome.y[0]));
  EXPECT_NEAR(outcome.y[1], 0.5, 2e-5);
}

TEST_EACH_METHOD(Failure, TolerancesBelowTheRoundingFailAtOnce) {
  Integration integration(scheme, decay());
  integration.set_tolerances(0, 1e-12);
  const Outcome outcome = integration.advance({{1e10, 1e-6}}, 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_STEP_TOO_SMALL, 0));
  EXPECT_EQ(outcome.evaluations[0], 0);
  EXPECT_NEAR(outcome.y[1], 1e-6 * std::exp(-1), 2e-11);
}

TEST_EACH_METHOD(Failure, ASolutionThatOverflows) {
  Integration integration(scheme, {{y(0)}});
  integration.set_tolerances(1e-4, 1e-4);
  const Outcome outcome = integration.advance({{1e290}}, 0, 100);
  EXPECT_LT(outcome.status[0], 0);
  EXPECT_NEAR(std::log(outcome.y[0] / 1e290), outcome.t_reached[0], 0.1);
}

TEST_EACH_METHOD(Failure, ANanFromTooLongAStepOnlyRejectsIt) {
  Cells cells{{1}};
  cells.step = {50};
  const Model model{{-y(0) * sqrt(y(0)) + nan_below_zero(1.0001 - y(0) * (1 + t() / 2))}};
  const Outcome outcome = Integration(scheme, model).advance(cells, 0, 50);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_NEAR(outcome.y[0] * 26 * 26, 1, 1e-4);
  EXPECT_GT(outcome.statistics.rejected_steps, 0);
}

TEST_EACH_METHOD(Failure, ANanInTheJacobianIsNeverSilent) {
  // The derivative of the root is infinite at 0, and is multiplied by 0.
  const Outcome outcome =
      Integration(scheme, {{-y(0) + 0 * sqrt(y(1)), 0 * y(1)}}).advance({{1, 0, 1, 1}}, 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_NOT_FINITE, 0));
  EXPECT_TRUE(near(outcome.y, {1, 0, std::exp(-1), 1}, 5e-6));
}

TEST_EACH_METHOD(Failure, AStepThatMakesAnOdesMatrixSingularIsShortened) {
  // Each first step makes I - gamma h J vanish for one of the methods.
  Cells cells = cells_from({1}, Values(4));
  cells.step = {1, 2, 4, 1 / 0.21193756319429014};
  const Outcome outcome = Integration(scheme, {{y(0)}}).advance(cells, 0, 5);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, Values(4, std::exp(5)), 1e-4));
}

TEST_EACH_METHOD(Failure, ChatteringEndsAtTheLimitOnSteps) {
  Integration integration(scheme, {{1 - 2 * heaviside(y(0))}});
  check(SUNGpuIntegrator_SetMaxSteps(integration.get(), 300));
  const Outcome outcome = integration.advance({{1}}, 0, 2);
  EXPECT_GT(outcome.t_reached[0], 0.999);
  EXPECT_NEAR(outcome.y[0], 0, 1e-3);
  EXPECT_LT(outcome.evaluations[0], 10'000);
}

TEST_EACH_METHOD(Failure, AFailingCallbackStopsTheCall) {
  Integration integration(scheme, decay());
  const Outcome before = integration.advance({{1}}, 0, 10);
  int calls = 0;
  integration.before_callback = [&](const SUNGpuWork& /*work*/) { return ++calls > 40 ? 3 : 0; };
  const Outcome outcome = integration.advance({{1}}, 0, 10);
  EXPECT_REFUSED(outcome.code, "callback");
  EXPECT_EQ(calls, 41);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_CANCELLED));
  EXPECT_GT(outcome.t_reached[0], 0);
  EXPECT_TRUE(near(outcome.y, {std::exp(-outcome.t_reached[0])}, 1e-5));

  integration.before_callback = nullptr;
  EXPECT_TRUE(same_bits(integration.advance({{1}}, 0, 10), before));
}

TEST_P(Failure, ACallbackThatThrowsCancelsEveryCell) {
  Integration integration(with(SUNGPU_BDF), decay());
  integration.before_callback = [](const SUNGpuWork& /*work*/) -> int {
    throw std::runtime_error("no rates today");
  };
  const Outcome outcome = integration.advance({Values(3000, 1)}, 0, 1);
  EXPECT_REFUSED(outcome.code, "no rates today");
  EXPECT_EQ(outcome.status, Integers(3000, SUNGPU_CELL_CANCELLED));
  EXPECT_EQ(outcome.y, Values(3000, 1));
  EXPECT_EQ(outcome.t_reached, Values(3000, 0));
}

TEST(FailureText, EveryStatusHasWordsOfItsOwn) {
  std::set<std::string> texts;
  for (int status = SUNGPU_CELL_BAD_INPUT - 1; status <= 1; ++status) {
    texts.insert(SUNGpuIntegrator_StatusText(status));
  }
  EXPECT_EQ(texts.size(), 10U);
}

}  // namespace
}  // namespace tests
