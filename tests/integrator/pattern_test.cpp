// Patterns that are untidy, that lack entries, or that the integrator must find.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Pattern = IntegratorTest;
ON_BOTH_BACKENDS(Pattern);

bool has_entry(const Csr& pattern, int row, int column) {
  return std::count(pattern.colind.begin() + pattern.rowptr[row],
                    pattern.colind.begin() + pattern.rowptr[row + 1], column) > 0;
}

// A -> B is switched on at t = p, so that an entry of the Jacobian is 0 until then.
Model switched_reaction() {
  const Formula net = 1e6 * heaviside(t() - p()) * y(0) - 1e8 * y(1);
  return {{-net - y(0), net, y(0)}};
}

TEST_EACH_METHOD(Pattern, MayBeUnsortedWithDuplicatesAndSpareEntries) {
  const Csr untidy{{0, 4, 8, 11}, {2, 0, 1, 0, 1, 2, 1, 0, 1, 0, 1}};
  for (const Jacobian jacobian : {Jacobian::analytic, Jacobian::differences}) {
    const Model model = robertson().model;
    const Outcome tidy = Integration(scheme, model, jacobian).advance({{1, 0, 0}}, 0, 40);
    const Outcome outcome =
        Integration(scheme, model, jacobian, untidy).advance({{1, 0, 0}}, 0, 40);
    EXPECT_TRUE(near(outcome.y, {0.715827, 9.18553e-6, 0.284164}, 1e-5)) << name_of(jacobian);
    EXPECT_NEAR(outcome.evaluations[0], tidy.evaluations[0], 0.1 * tidy.evaluations[0]);
  }
}

TEST_EACH_METHOD(Pattern, MayBeEmpty) {
  for (const Jacobian jacobian :
       {Jacobian::analytic, Jacobian::differences, Jacobian::found_pattern}) {
    Integration integration(scheme, {{cos(t()), 2}}, jacobian);
    EXPECT_TRUE(near(integration.advance({{0, 0}}, 0, 1).y, {std::sin(1), 2}, 1e-5))
        << name_of(jacobian);
  }
}

TEST_EACH_METHOD(Pattern, IsFoundWithoutSpareEntriesAndCanBePassedBack) {
  const Model model = network(40, 3);
  const Cells cells = cells_from(network_solution(40, 0), {1e3, 1e4});
  Integration finder(scheme, model, Jacobian::found_pattern);
  finder.set_tolerances(1e-4, 1e-8);
  EXPECT_TRUE(near(finder.advance(cells, 0, 1).y, repeated(network_solution(40, 1), 2), 1e-3));
  EXPECT_EQ(finder.pattern().rowptr, model.pattern().rowptr);
  EXPECT_EQ(finder.pattern().colind, model.pattern().colind);

  Integration heir(scheme, model, Jacobian::differences, finder.pattern());
  heir.set_tolerances(1e-4, 1e-8);
  EXPECT_TRUE(same_bits(heir.advance(cells, 0, 1), finder.advance(cells, 0, 1)));
}

TEST_EACH_METHOD(Pattern, GrowsWhenAReactionIsSwitchedOn) {
  Integration integration(scheme, switched_reaction(), Jacobian::found_pattern);
  const Outcome outcome = integration.advance(cells_from({1, 0.5, 0.1}, {5, 1, 5}), 0, 4);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_NEAR(outcome.of({1}).y[0], 0.02802, 1e-5);
  EXPECT_NEAR(outcome.y[0], 1.5 * std::exp(-4), 1e-5);
  EXPECT_TRUE(has_entry(integration.pattern(), 1, 0));
}

TEST_EACH_METHOD(Pattern, AGivenOneThatLacksEntriesIsWidenedOnce) {
  const Csr diagonal{{0, 1, 2, 3}, {0, 1, 2}};
  Integration integration(scheme, switched_reaction(), Jacobian::differences, diagonal);
  integration.set_output_times({0.5});
  integration.set_stops({0.25}, {0, 0, 1});
  const Cells cells = cells_from({1, 0.5, 0.1}, Values(20, 1));
  const Outcome first = integration.advance(cells, 0, 4);
  EXPECT_TRUE(near(first.y, repeated({0.02802, 0.00028, 2.5717}, 20), 1e-5));
  EXPECT_TRUE(near(first.of({19}).outputs, {0.909796, 0, 1.690204}, 1e-5));
  EXPECT_EQ(first.statistics.added_entries, 3);
  const Outcome second = integration.advance(cells, 0, 4);
  EXPECT_EQ(second.statistics.added_entries, 0);
  EXPECT_TRUE(near(second.y, first.y, 1e-5));
}

TEST_EACH_METHOD(Pattern, HoldsATemperatureBesideHugeConcentrations) {
  const auto at_least = [](const Formula& x, double low) {
    return low + heaviside(x - low) * (x - low);
  };
  const Formula clamped = -at_least(-at_least(y(2), 200), -5000);
  const Formula rate = 1e9 * y(0) * exp(-6000 / clamped);
  const Model model{{-rate, rate, 2e-17 * rate - 1e6 * (y(2) - 300)}};
  Integration exact(scheme, model), finder(scheme, model, Jacobian::found_pattern);
  exact.set_tolerances(1e-6, 1e-3);
  finder.set_tolerances(1e-6, 1e-3);
  const Outcome expected = exact.advance({{2.5e19, 0, 300}}, 0, 1);
  const Outcome outcome = finder.advance({{2.5e19, 0, 300}}, 0, 1);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_NEAR(outcome.y[0] / 2.5e19, std::exp(-1e9 * std::exp(-20)), 2e-5);
  EXPECT_LE(outcome.statistics.steps, expected.statistics.steps * 3 / 2);
  for (const int row : {0, 1, 2}) EXPECT_TRUE(has_entry(finder.pattern(), row, 2));
}

TEST_EACH_METHOD(Pattern, GrowsWhenAColdCellIgnites) {
  const Formula rate = 1e9 * y(0) * exp(-2e4 / y(2)) * heaviside(y(2) - 800);
  const Model model{{-rate, rate, 1000 + 1500 * rate}};
  Integration integration(scheme, model, Jacobian::found_pattern);
  integration.set_tolerances(1e-5, 1e-10);
  EXPECT_TRUE(near(integration.advance({{1, 0, 300}}, 0, 0.1).y, {1, 0, 400}, 1e-9));
  const Outcome outcome = integration.advance({{1, 0, 400}}, 0.1, 1);
  EXPECT_TRUE(near(outcome.y, {0, 1, 2800}, 1e-5));
  EXPECT_LT(outcome.statistics.steps, 1500);
}

TEST_EACH_METHOD(Pattern, IsFoundWhenTheFirstCellsAreUseless) {
  Integration integration(scheme, robertson().model, Jacobian::found_pattern);
  Cells cells{{kNan, 0, 0, 7, 7, 7, 0, 0, 0, 1, 0, 0}};
  cells.skip = {0, 1, 0, 0};
  const Outcome outcome = integration.advance(cells, 0, 40);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_NOT_FINITE, 0, 0, 0));
  EXPECT_TRUE(near(outcome.of({2, 3}).y, {0, 0, 0, 0.715827, 9.18553e-6, 0.284164}, 1e-5));
}

TEST_EACH_METHOD(Pattern, ACompleteOneIsNotWidenedByKinksOrCurvature) {
  Model model;
  for (int i = 0; i < 12; ++i) {
    const Formula excess = y(i) - y((i + 1) % 12);
    model.rates.push_back(1 - exp(30 * (y(i) - 1)) - 100 * heaviside(excess) * excess);
  }
  Integration integration(scheme, model, Jacobian::differences);
  const Outcome outcome = integration.advance({spread(12, 0, 1)}, 0, 5);
  EXPECT_TRUE(near(outcome.y, Values(12, 1), 2e-5));
  EXPECT_EQ(outcome.statistics.added_entries, 0);
}

}  // namespace
}  // namespace tests
