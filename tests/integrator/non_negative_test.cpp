// Unknowns that are kept from becoming negative.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using NonNegative = IntegratorTest;
ON_BOTH_BACKENDS(NonNegative);

double least(const Values& values) { return *std::min_element(values.begin(), values.end()); }

// Returns the weighted sum of each state in a list of states.
Values invariants(const Values& states, const Values& weights) {
  Values sums(states.size() / weights.size());
  for (std::size_t k = 0; k < states.size(); ++k) {
    sums[k / weights.size()] += weights[k % weights.size()] * states[k];
  }
  return sums;
}

// Without the option, Robertson's problem turns negative at such tolerances, and then blows up.
TEST_EACH_METHOD(NonNegative, RobertsonAtLooseTolerances) {
  const Problem problem = robertson();
  Integration integration(scheme, problem.model);
  integration.set_non_negative({1, 1, 1});
  integration.set_output_times(problem.times);
  for (const double rtol : {1e-1, 1e-3}) {
    integration.set_tolerances(rtol, 1);
    Cells cells = cells_from(problem.start, spread(12, 0, 3));
    cells.atol_scale = repeated({1e-2, 1e-3, 1e-4, 1e-6}, 3);
    const Outcome outcome = integration.advance(cells, 0, 1e11);
    EXPECT_TRUE(all_done(outcome));
    EXPECT_GE(least(outcome.outputs), 0);
    EXPECT_TRUE(
        near(invariants(outcome.outputs, {1, 1, 1}), Values(12 * problem.times.size(), 1), 1e-10));
    EXPECT_TRUE(near(outcome.y, repeated(problem.published, 12), 0.02));
  }
}

// A few of these cells interpolate below zero while their old Jacobian offers no correction. The
// rounding of f alone may change the sum by 2^-52 times all that reacts, and until t = 1e11 that is
// some 4e9 times the largest y_1 that the tolerance admits.
TEST_P(NonNegative, InterpolatedOutputsKeepTheInvariant) {
  constexpr int kCells = 2000;
  constexpr double kAtol = 1e-2;
  const Problem problem = robertson();
  Integration integration(with(SUNGPU_BDF), problem.model);
  integration.set_non_negative({1, 1, 1});
  integration.set_output_times(problem.times);
  integration.set_tolerances(1e-1, kAtol);
  const Outcome outcome =
      integration.advance(cells_from(problem.start, spread(kCells, 0, 3)), 0, 1e11);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_GE(least(outcome.outputs), 0);
  EXPECT_TRUE(near(invariants(outcome.outputs, {1, 1, 1}), Values(kCells * problem.times.size(), 1),
                   0x1p-52 * 4e9 * kAtol));
}

TEST_EACH_METHOD(NonNegative, PollutionKeepsItsNitrogenAndSulphur) {
  const Problem problem = pollution();
  Integration integration(scheme, problem.model);
  integration.set_non_negative(Integers(20, 1));
  integration.set_tolerances(1e-1, 1e-3);
  integration.set_output_times({1e-3, 1, 1e2, 1e4, 1e6});
  const Outcome outcome = integration.advance({problem.start}, 0, 1e6);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_GE(least(outcome.outputs), 0);
  const Values nitrogen{1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 2};
  const Values sulphur{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0};
  EXPECT_TRUE(near(invariants(outcome.outputs, nitrogen), Values(5, 0.2), 1e-11));
  EXPECT_TRUE(near(invariants(outcome.outputs, sulphur), Values(5, 0.007), 1e-12));
}

// In A + B -> C, the scarcer reactant runs out.
TEST_EACH_METHOD(NonNegative, ATitrationEndsAtZeroWithItsAtoms) {
  const Formula rate = p() * y(0) * y(1);
  Integration integration(scheme, {{-rate, -rate, rate}});
  integration.set_non_negative({1, 1, 1});
  integration.set_tolerances(1e-2, 1e-4);
  integration.set_output_times(spread(20, 0, 100));
  const Outcome outcome = integration.advance(cells_from({1, 3, 0}, {1, 1e2, 1e5, 1e9}), 0, 100);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_GE(least(outcome.outputs), 0);
  EXPECT_GE(least(outcome.y), 0);
  // The solves round by about 1e-16 times the step, the rate constant of 1e9 and the tolerance.
  EXPECT_TRUE(near(invariants(outcome.outputs, {1, 0, 1}), Values(80, 1), 1e-9));
  EXPECT_TRUE(near(invariants(outcome.outputs, {0, 1, 1}), Values(80, 3), 1e-9));
  EXPECT_TRUE(near(outcome.y, repeated({0, 2, 1}, 4), 1e-3));
}

TEST_EACH_METHOD(NonNegative, OnlyTheChosenUnknownsAreKept) {
  Integration integration(scheme, {{-1e3 * y(0), -1 + 0 * y(1)}});
  integration.set_tolerances(1e-2, 1e-3);
  const Outcome free = integration.advance({{1, 1}}, 0, 3);
  integration.set_non_negative({1, 0});
  const Outcome kept = integration.advance({{1, 1}}, 0, 3);
  EXPECT_GE(kept.y[0], 0);
  EXPECT_TRUE(near(kept.y, {0, -2}, 1e-3));
  integration.set_non_negative({});
  EXPECT_TRUE(same_bits(integration.advance({{1, 1}}, 0, 3), free));
}

// These cells start below zero, or their equations truly lead there.
TEST_EACH_METHOD(NonNegative, NoCellFailsThatPassesWithoutIt) {
  Integration integration(scheme, {{-y(0) - p(), y(0) + p()}});
  const Cells cells{{1, 0, 0, 1, -1e-14, 1, -0.5, 1, 0, 0}, {1, 1, 0, 0, 0}};
  ASSERT_TRUE(all_done(integration.advance(cells, 0, 5)));
  integration.set_non_negative({1, 1});
  const Outcome outcome = integration.advance(cells, 0, 5);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_GE(least(outcome.y), 0);
  EXPECT_LT(outcome.statistics.evaluations, 20'000);
}

TEST_EACH_METHOD(NonNegative, CostsNothingWhereNothingIsNegative) {
  Integration integration(scheme, {{-y(0), y(0)}});
  const Outcome free = integration.advance({{1, 0}}, 0, 3);
  integration.set_non_negative({1, 1});
  EXPECT_TRUE(same_bits(integration.advance({{1, 0}}, 0, 3), free));
}

}  // namespace
}  // namespace tests
