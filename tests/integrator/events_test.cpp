// Events that stop a cell or are recorded.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Events = IntegratorTest;
ON_BOTH_BACKENDS(Events);

// From (0, 1) at t = 0, the state is (sin t, cos t).
Model oscillator() { return {{y(1), -y(0)}}; }

TEST_EACH_METHOD(Events, TwoRootsWithinOneStepAreFoundInTurn) {
  Integration integration(scheme, {{2 * (t() - 5) + 0 * y(0)}});
  integration.set_tolerances(1e-8, 1e-8);
  integration.set_events({y(0)}, {{0, SUNTRUE}});
  Cells cells{{24.99}};
  cells.t0 = {0};
  for (const double root : {4.9, 5.1, 10.0}) {
    const Outcome outcome = integration.advance(cells, 0, 10);
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.status, ElementsAre(root < 10 ? 1 : 0));
    EXPECT_NEAR(outcome.t_reached[0], root, 1e-4);
    EXPECT_TRUE(near(outcome.event_times, {root < 10 ? outcome.t_reached[0] : kNan}, 1e-12));
    cells.y = outcome.y;
    cells.t0 = outcome.t_reached;
  }
}

TEST_EACH_METHOD(Events, DirectionsAndRecords) {
  Integration integration(scheme, oscillator());
  integration.set_tolerances(1e-6, 1e-6);
  const Outcome without = integration.advance({{0, 1}}, 0, 13);
  integration.set_events({y(0), y(0), y(0), y(0) - 2},
                         {{1, SUNFALSE}, {-1, SUNFALSE}, {0, SUNFALSE}, {0, SUNTRUE}}, 3);
  const Outcome outcome = integration.advance({{0, 1}}, 0, 13);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(
      outcome.event_times,
      {2 * M_PI, 4 * M_PI, kNan, M_PI, 3 * M_PI, kNan, M_PI, 2 * M_PI, 3 * M_PI, kNan, kNan, kNan},
      1e-4));
  EXPECT_TRUE(near(outcome.y, without.y, 1e-4));
  integration.set_events({}, {});
  EXPECT_TRUE(same_bits(integration.advance({{0, 1}}, 0, 13), without));
}

TEST_EACH_METHOD(Events, TheEarliestTerminalEventStopsEachCell) {
  Integration integration(scheme, {{1 + 0 * y(0)}});
  integration.set_events({y(0) - 2, y(0) - p(), y(0) - 1.999, y(0) - 2.001},
                         {{1, SUNTRUE}, {1, SUNTRUE}, {1, SUNFALSE}, {1, SUNFALSE}});
  integration.set_output_times({1, 1.9999, 2.0001});
  const Outcome outcome = integration.advance(cells_from({0}, {1.5, 2, 2.0005}), 0, 100);
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.status, ElementsAre(2, 1, 1));
  EXPECT_TRUE(near(outcome.y, {1.5, 2, 2}, 1e-9));
  EXPECT_TRUE(near(outcome.event_times,
                   {kNan, 1.5, kNan, kNan, 2, 2, 1.999, kNan, 2, kNan, 1.999, kNan}, 1e-9));
  EXPECT_TRUE(near(outcome.outputs, {1, kNan, kNan, 1, 1.9999, kNan, 1, 1.9999, kNan}, 1e-9));
}

TEST_EACH_METHOD(Events, AResumedCellFillsTheSameOutputs) {
  Integration integration(scheme, oscillator());
  integration.set_tolerances(1e-6, 1e-6);
  integration.set_events({y(0) - 0.5}, {{0, SUNTRUE}});
  Values times = spread(10, 0, 7), expected, roots;
  for (const double time : times) expected.insert(expected.end(), {std::sin(time), std::cos(time)});
  integration.set_output_times(times);
  Cells cells{{0, 1}};
  cells.t0 = {0};
  while (cells.t0[0] < 7 && roots.size() < 9) {
    const Outcome outcome = integration.advance(cells, 0, 7);
    roots.push_back(outcome.t_reached[0]);
    cells.y = outcome.y;
    cells.t0 = outcome.t_reached;
    cells.step = outcome.step;
    cells.outputs = outcome.outputs;
  }
  EXPECT_TRUE(near(roots, {M_PI / 6, 5 * M_PI / 6, 13 * M_PI / 6, 7}, 1e-4));
  EXPECT_TRUE(near(cells.outputs, expected, 1e-4));
}

TEST_EACH_METHOD(Events, AFunctionOfTimeAloneAtALateStart) {
  Integration integration(scheme, decay());
  integration.set_events({t() - (1e9 + 0.3)}, {{0, SUNTRUE}});
  const Outcome first = integration.advance({{1}}, 1e9, 1e9 + 1);
  EXPECT_THAT(first.status, ElementsAre(1));
  EXPECT_NEAR(first.t_reached[0], 1e9 + 0.3, 1e-6);
  const Outcome second = integration.advance({first.y}, first.t_reached[0], 1e9 + 1);
  EXPECT_TRUE(all_done(second));
  EXPECT_TRUE(near(second.y, {std::exp(-1)}, 1e-5));
}

TEST_EACH_METHOD(Events, ARootAtTheStartIsNoEventButOneAtTheEndIs) {
  Integration integration(scheme, decay());
  integration.set_events({t(), y(0) - 1, 0 * y(0), t() - 1},
                         std::vector<SUNGpuEvent>(4, {0, SUNTRUE}));
  const Outcome outcome = integration.advance({{1}}, 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(4));
  EXPECT_TRUE(near(outcome.event_times, {kNan, kNan, kNan, 1}, 1e-12));
}

TEST_EACH_METHOD(Events, RootsThatAreFlatSteepOrJumps) {
  const Formula x = y(0) - 0.7;
  Integration integration(scheme, {{1 + 0 * y(0)}});
  integration.set_events({x * x * x * x * x, exp(60 * x) - 1, heaviside(x) - 0.5, 1e-200 * x},
                         std::vector<SUNGpuEvent>(4, {0, SUNFALSE}), 2);
  const Outcome outcome = integration.advance({{0}}, 0, 10);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.event_times, repeated({0.7, kNan}, 4), 1e-9));
}

TEST_EACH_METHOD(Events, ManyRootsWhileTheStateIsAtRest) {
  Integration integration(scheme, {{0 * y(0)}});
  integration.set_step_limits(0, 5);
  integration.set_events({cos(t())}, {{0, SUNFALSE}}, 10);
  EXPECT_TRUE(near(integration.advance({{0}}, 0, 10 * M_PI).event_times,
                   spread(10, M_PI_2, M_PI_2 + 10 * M_PI), 1e-9));
}

TEST_EACH_METHOD(Events, ADoseThatCrossesZeroIsAnEvent) {
  Integration integration(scheme, decay());
  integration.set_stops({1}, {2});
  integration.set_events({y(0) - 1}, {{0, SUNFALSE}}, 3);
  EXPECT_TRUE(near(integration.advance({{0}}, 0, 3).event_times, {1, 1 + M_LN2, kNan}, 1e-5));

  // A cell that the dose has stopped does not get it again when it is resumed.
  integration.set_events({y(0) - 1}, {{1, SUNTRUE}});
  const Outcome stopped = integration.advance({{0}}, 0, 3);
  EXPECT_THAT(stopped.status, ElementsAre(1));
  EXPECT_THAT(stopped.y, ElementsAre(2));
  EXPECT_TRUE(
      near(integration.advance({stopped.y}, stopped.t_reached[0], 3).y, {2 * std::exp(-2)}, 1e-5));
}

TEST_EACH_METHOD(Events, AnAlgebraicUnknownStopsTheCell) {
  Integration integration(scheme, {{-y(1), y(1) - y(0) * y(0)}, diagonal_matrix({1, 0})});
  integration.set_events({y(1) - 0.25}, {{-1, SUNTRUE}});
  const Outcome outcome = integration.advance({{1, 0}}, 0, 5);
  EXPECT_THAT(outcome.status, ElementsAre(1));
  EXPECT_TRUE(near(outcome.t_reached, {1}, 2e-5));
  EXPECT_TRUE(near(outcome.y, {0.5, 0.25}, 1e-5));
}

// The algebraic unknown is z = sin t + p, for many shifts p in (-0.9, 0.9). Its equation is not
// linear, so that a step leaves it slightly unsolved. The last two unknowns turn at their own pace.
Model shifted_sine(double pace = 0) {
  return {{y(1), -y(0), exp(y(2)) - exp(y(0) + p()), pace * y(4), -pace * y(3)},
          diagonal_matrix({1, 1, 0, 1, 1})};
}

TEST_EACH_METHOD(Events, AResumedDaeFindsEachRootOnce) {
  const Values shifts = spread(40, -0.895, 0.9);
  for (const auto& [tolerance, pace] : {std::pair{1e-3, 0}, {1e-5, 0}, {1e-8, 0}, {1e-3, 30}}) {
    for (const bool warm : {false, true}) {
      Integration integration(scheme, shifted_sine(pace));
      integration.set_tolerances(tolerance, tolerance);
      integration.set_events({y(2)}, {{0, SUNTRUE}});
      Cells cells = cells_from({1, 0, 0, 1, 0}, shifts);
      cells.t0.assign(shifts.size(), M_PI_2);
      for (int root = 1; root <= 3; ++root) {
        const Outcome outcome = integration.advance(cells, 0, 20);
        Values expected;
        for (const double shift : shifts) {
          expected.push_back(root * M_PI + (root % 2 == 1 ? 1 : -1) * std::asin(shift));
        }
        ASSERT_LE(largest_error(outcome.t_reached, expected), 50 * tolerance)
            << "root " << root << " at " << tolerance << " and pace " << pace
            << (warm ? ", warm" : "");
        cells.y = outcome.y;
        cells.t0 = outcome.t_reached;
        if (warm) cells.step = outcome.step;
      }
    }
  }
}

// An earlier call has left z a tolerance above zero, although it is as far below.
TEST_EACH_METHOD(Events, ARootBetweenTwoCallsOfADaeIsNotLost) {
  Integration integration(scheme, shifted_sine());
  integration.set_tolerances(1e-6, 1e-6);
  integration.set_events({y(2)}, {{-1, SUNTRUE}});
  const Outcome outcome = integration.advance(cells_from({0, -1, 1e-6, 0, 0}, {-1e-6}), 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(1));
  EXPECT_TRUE(near(outcome.t_reached, {0}, 1e-5));
  EXPECT_TRUE(all_done(integration.advance({outcome.y, {-1e-6}}, outcome.t_reached[0], 1)));

  // A rough guess is not a state that the cell has had.
  EXPECT_TRUE(all_done(integration.advance(cells_from({0, -1, 0.1, 0, 0}, {-1e-6}), 0, 1)));
}

TEST_EACH_METHOD(Events, OnlyTheUnknownsThatTheyReadNeedBeInterpolated) {
  Integration integration(scheme, {{-y(0), -2 * y(1), y(0)}});
  integration.set_events({y(1) - 0.25}, {{-1, SUNTRUE}});
  const Outcome all = integration.advance({{1, 1, 0}}, 0, 3);
  check(SUNGpuIntegrator_SetEventUnknowns(integration.get(), Integers{0, 1, 0}.data()));
  const Outcome one = integration.advance({{1, 1, 0}}, 0, 3);
  EXPECT_THAT(one.status, ElementsAre(1));
  EXPECT_TRUE(near(one.y, all.y, 1e-10));

  check(SUNGpuIntegrator_SetEventUnknowns(integration.get(), Integers{1, 0, 1}.data()));
  EXPECT_THAT(integration.advance({{1, 1, 0}}, 0, 3).status, ElementsAre(SUNGPU_CELL_NOT_FINITE));
  EXPECT_REFUSED(SUNGpuIntegrator_SetEventUnknowns(integration.get(), Integers(3).data()), "one");
}

TEST_EACH_METHOD(Events, AFunctionThatGivesNanFailsItsCell) {
  Integration integration(scheme, decay());
  integration.set_events({1 + sqrt(p() - t())}, {{0, SUNTRUE}});
  const Outcome outcome = integration.advance(cells_from({1}, {-1, 0.5, 2}), 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_NOT_FINITE, SUNGPU_CELL_NOT_FINITE, 0));
  EXPECT_NEAR(outcome.y[1], std::exp(-outcome.t_reached[1]), 1e-5);
}

}  // namespace
}  // namespace tests
