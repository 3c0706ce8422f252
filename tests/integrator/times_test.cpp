// Intervals, output times, stops and doses.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Times = IntegratorTest;
ON_BOTH_BACKENDS(Times);

TEST_EACH_METHOD(Times, AFastTransientIsResolvedAtALateStart) {
  Cells cells{{0, 0}};
  cells.t0 = {0, 1e9};
  cells.t1 = {1, 1e9 + 1};
  const Outcome outcome = Integration(scheme, {{-1e9 * (y(0) - 1)}}).advance(cells, 0, 0);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, {1, 1}, 1e-6));
  EXPECT_EQ(outcome.t_reached, cells.t1);
}

TEST_EACH_METHOD(Times, IntervalsOfAnyLength) {
  Cells cells = cells_from({1}, {1e250, 1e-250, 1, 1, 1});
  cells.t0 = {0, 0, 1, 0, -3};
  cells.t1 = {1e-250, 1e250, std::nextafter(1, 2), 5e-324, -2};
  const Outcome outcome = Integration(scheme, {{-p() * y(0)}}).advance(cells, 0, 0);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, {std::exp(-1), std::exp(-1), 1, 1, std::exp(-1)}, 5e-6));
  EXPECT_EQ(outcome.t_reached, cells.t1);
}

TEST_EACH_METHOD(Times, AnEmptyIntervalLeavesTheState) {
  Integration integration(scheme, decay());
  integration.set_output_times({2, 2, 3});
  const Outcome outcome = integration.advance({{0.3}}, 2, 2);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_THAT(outcome.y, ElementsAre(0.3));
  EXPECT_TRUE(near(outcome.outputs, {0.3, 0.3, kNan}, 0));
}

TEST_EACH_METHOD(Times, RepeatedOutputTimesAreEachServed) {
  Integration integration(scheme, decay());
  integration.set_output_times({0, 0, 1, 1});
  const Outcome outcome = integration.advance({{1}}, 0, 1);
  EXPECT_THAT(outcome.outputs, ElementsAre(1, 1, outcome.y[0], outcome.y[0]));
  EXPECT_NEAR(outcome.y[0], std::exp(-1), 5e-6);
}

TEST_EACH_METHOD(Times, OutputsBeforeTheStartAreKeptAndThoseNotReachedAreNan) {
  Integration integration(scheme, {{y(0) * y(0)}});
  integration.set_output_times({-1, 0.5, 1.5, 3});
  const Outcome outcome = integration.advance({{0.25, 1, kNan}}, 0, 2);
  EXPECT_TRUE(near(outcome.of({0}).outputs, {kUnwritten, 1 / 3.5, 0.4, kNan}, 2e-5));
  EXPECT_TRUE(near(outcome.of({1}).outputs, {kUnwritten, 2, kNan, kNan}, 1e-4));
  EXPECT_TRUE(near(outcome.of({2}).outputs, {kUnwritten, kNan, kNan, kNan}, 0));
}

// The steps of a stiff problem can be far longer than a polynomial could follow its solution for.
TEST_EACH_METHOD(Times, OutputsOfAStiffUnknownAreAccurate) {
  Integration integration(scheme, {{-1e7 * (y(0) - sin(t())) + cos(t())}});
  integration.set_tolerances(1e-6, 1e-6);
  Values times = spread(23, 0, 10), expected;
  for (const double time : times) expected.push_back(std::sin(time));
  integration.set_output_times(times);
  EXPECT_LT(largest_error(integration.advance({{0}}, 0, 10).outputs, expected), 2e-5);
}

TEST_EACH_METHOD(Times, CallbacksSeeNoTimeOutsideTheIntervalAndNoStop) {
  const double start = 0.1, stop = 0.1 + 0.2, end = 0.7;
  const Formula seen = forbid(1 - heaviside(t() - start) * heaviside(end - t())) +
                       forbid(heaviside(t() - stop) * heaviside(stop - t()));
  for (const Csr& mass : {Csr{}, diagonal_matrix({1, 0})}) {
    Integration integration(scheme, {{-p() * y(0) + seen, y(0) - y(1)}, mass},
                            Jacobian::found_pattern);
    integration.set_stops({stop});
    integration.set_events({y(0) - 0.8 + seen}, {{0, SUNFALSE}});
    const Outcome outcome = integration.advance(cells_from({1, 1}, spread(9, 0, 3)), start, end);
    EXPECT_TRUE(all_done(outcome));
    EXPECT_EQ(outcome.forbidden_cells, 0);
  }
}

TEST_EACH_METHOD(Times, DosesAreAddedAtTheStops) {
  Integration integration(scheme, decay());
  integration.set_stops({1, 2}, {1, 1});
  EXPECT_TRUE(near(integration.advance({{1}}, 0, 3).y, {0.553002}, 1e-5));

  Cells cells{{1, 1}};
  cells.doses = {0, 0, -1, 2};
  EXPECT_TRUE(near(integration.advance(cells, 0, 3).y, {0.553002, std::exp(-3) + 3 / M_E}, 1e-5));
  integration.set_stops({});
  EXPECT_TRUE(near(integration.advance({{1}}, 0, 3).y, {std::exp(-3)}, 1e-5));
}

TEST_EACH_METHOD(Times, EachDoseIsGivenOnceWhereverCallsEnd) {
  Integration integration(scheme, {{0 * y(0)}});
  integration.set_stops({-1, 0, 1, 2, 5}, {1000, 1, 10, 100, 1000});
  Cells cells{Values(5)};
  cells.t0 = {0, 0, 1, 1, 0.5};
  cells.t1 = {1, 2.5, 2, 1, 1.5};
  EXPECT_THAT(integration.advance(cells, 0, 0).y, ElementsAre(1, 111, 10, 0, 10));
}

TEST_EACH_METHOD(Times, AnOutputAtAStopHasTheStateAfterTheDose) {
  Integration integration(scheme, {{0 * y(0)}});
  integration.set_stops({0, 1}, {1, 10});
  integration.set_output_times({0, std::nextafter(1, 0), 1, 2});
  EXPECT_THAT(integration.advance({{0}}, 0, 2).outputs, ElementsAre(1, 1, 11, 11));
}

TEST_EACH_METHOD(Times, ADoseThatIsNotFiniteFailsItsCell) {
  Integration integration(scheme, decay());
  integration.set_stops({1});
  Cells cells{{1, 1}};
  cells.doses = {kNan, 0};
  const Outcome outcome = integration.advance(cells, 0, 2);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_NOT_FINITE, 0));
  EXPECT_TRUE(near(outcome.y, {std::exp(-1), std::exp(-2)}, 1e-5));
}

TEST_EACH_METHOD(Times, AShortPulseBetweenTwoStopsIsIntegrated) {
  const Formula closed = heaviside(t() - 5) * heaviside(5.001 - t());
  const Formula open = (1 - heaviside(5 - t())) * (1 - heaviside(t() - 5.001));
  Integration integration(scheme, {{1000 * closed + 0 * y(0), 1000 * open}});
  integration.set_stops({5, 5.001});
  EXPECT_TRUE(near(integration.advance({{0, 0}}, 0, 10).y, {1, 1}, 1e-9));
}

TEST_EACH_METHOD(Times, StopsMayBeNeighbouringNumbers) {
  Integration integration(scheme, decay());
  const double next = std::nextafter(1, 2);
  integration.set_stops({1, next, std::nextafter(next, 2)}, {1, 1, 1});
  const Outcome outcome = integration.advance({{0}}, 0, 2);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_TRUE(near(outcome.y, {3 / M_E}, 1e-5));
}

TEST_EACH_METHOD(Times, AJumpThatIsNotAnnouncedIsFound) {
  Integration integration(scheme, {{heaviside(t() - p()) - y(0)}});
  integration.set_tolerances(1e-6, 1e-9);
  const Values jumps = spread(7, 0.3, 2.9);
  Values expected;
  for (const double jump : jumps) expected.push_back(1 + std::exp(-3) - std::exp(jump - 3));
  EXPECT_TRUE(near(integration.advance(cells_from({1}, jumps), 0, 3).y, expected, 1e-4));
}

}  // namespace
}  // namespace tests
