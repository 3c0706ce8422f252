// Mass matrices, and the consistent initial values of DAEs.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using MassMatrix = IntegratorTest;
ON_BOTH_BACKENDS(MassMatrix);

Model semi_explicit(const Formula& rate, const Formula& constraint) {
  return {{rate, constraint}, diagonal_matrix({1, 0})};
}

TEST_EACH_METHOD(MassMatrix, AnInconsistentStartIsCorrected) {
  for (const Jacobian jacobian :
       {Jacobian::analytic, Jacobian::differences, Jacobian::found_pattern}) {
    SCOPED_TRACE(name_of(jacobian));
    Integration integration(scheme, semi_explicit(-y(1), y(1) - y(0) * y(0)), jacobian);
    integration.set_output_times({0});
    const Outcome outcome = integration.advance({{1, 0}}, 0, 1);
    EXPECT_TRUE(near(outcome.y, {0.5, 0.25}, 1e-5));
    EXPECT_TRUE(near(outcome.outputs, {1, 1}, 1e-7));
  }
}

TEST_EACH_METHOD(MassMatrix, AConstraintWithoutASolutionFailsTheCell) {
  Integration integration(scheme, semi_explicit(-y(1), y(1) * y(1) + 1));
  const Outcome outcome = integration.advance({{1, 0, 1, 3}}, 0, 1);
  EXPECT_THAT(outcome.status,
              testing::Each(testing::AnyOf(SUNGPU_CELL_SINGULAR, SUNGPU_CELL_NO_CONVERGENCE)));
  EXPECT_THAT(outcome.y, ElementsAre(1, 0, 1, 3));
}

TEST_EACH_METHOD(MassMatrix, AConstraintThatLosesItsSolutionFailsTheCellThere) {
  const Outcome outcome =
      Integration(scheme, semi_explicit(-1, y(1) * y(1) - y(0))).advance({{1, 1}}, 0, 2);
  EXPECT_LT(outcome.status[0], 0);
  EXPECT_NEAR(outcome.t_reached[0], 1, 1e-3);
}

TEST_EACH_METHOD(MassMatrix, IndexTwoIsReportedAsSingular) {
  const Outcome outcome =
      Integration(scheme, semi_explicit(y(1), y(0) - sin(t()))).advance({{0.5, 0}}, 0, 1);
  EXPECT_THAT(outcome.status, ElementsAre(SUNGPU_CELL_SINGULAR));
  EXPECT_THAT(outcome.y, ElementsAre(0.5, 0));
}

TEST_EACH_METHOD(MassMatrix, OutputsOfAlgebraicUnknownsAreAsAccurateAsTheRest) {
  Integration integration(scheme, semi_explicit(-y(0), y(1) - sin(200 * t())));
  integration.set_tolerances(1e-6, 1e-6);
  integration.set_output_times({0.3, 0.55});
  EXPECT_TRUE(near(integration.advance({{1, 0}}, 0, 0.6).outputs,
                   {std::exp(-0.3), -0.304811, std::exp(-0.55), -0.044243}, 1e-5));
}

TEST_EACH_METHOD(MassMatrix, PoorGuessesLeadToTheConsistentState) {
  // Each constraint has the one root z = y. Plain Newton diverges, overflows or crawls on them.
  const Formula x = y(1) - y(0);
  for (const Formula& constraint :
       {x / sqrt(1 + x * x), exp(10 * x) - exp(-10 * x), exp(x) - 1, log(y(1) / y(0))}) {
    Integration integration(scheme, semi_explicit(-y(1), constraint));
    const Outcome outcome = integration.advance({{6, 1e-3, 6, 3, 6, 6, 6, 9, 6, 20}}, 0, 0);
    EXPECT_TRUE(all_done(outcome));
    EXPECT_TRUE(near(outcome.y, Values(10, 6), 1e-6));
  }
}

TEST_EACH_METHOD(MassMatrix, TheStartKeepsTheChargesOfCoupledUnknowns) {
  const Problem amplifier = transistor_amplifier();
  Integration integration(scheme, amplifier.model);
  integration.set_tolerances(1e-6, 1e-6);
  Values guess = amplifier.start;
  for (const int i : {0, 1}) guess[i] += 0.4;
  for (const int i : {3, 4}) guess[i] -= 2;
  for (const int i : {6, 7}) guess[i] += 50;
  EXPECT_TRUE(near(integration.advance({guess}, 0, 0).y, amplifier.start, 1e-6));
}

TEST_EACH_METHOD(MassMatrix, AlgebraicUnknownsFollowDosesAndJumps) {
  Integration integration(scheme, semi_explicit(-y(0), y(1) - y(0) - 5 * heaviside(t() - 2)));
  integration.set_stops({1, 2}, {1, 0, 1, 0});
  EXPECT_TRUE(near(integration.advance({{1, 1}}, 0, 3).y, {0.553002, 5.553002}, 1e-5));
}

TEST_EACH_METHOD(MassMatrix, AllUnknownsMayBeAlgebraic) {
  Integration integration(scheme, {{y(0) * y(0) - 1 - t()}, diagonal_matrix({0})});
  EXPECT_TRUE(near(integration.advance({{5}}, 0, 3).y, {2}, 1e-6));
}

// Mixing the equations by any regular matrix leaves the solution as it is. The matrices have
// entries outside the Jacobian's pattern, zeros on their diagonals, and very different scales.
TEST_EACH_METHOD(MassMatrix, MixedEquationsHaveTheSameSolution) {
  const std::vector<Formula> rates{-y(0), -2 * y(1), y(2) - y(0) * y(1)};
  const std::vector<std::vector<Values>> mixings{{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
                                                 {{1, 2, 3}, {0.1, 0.7, -0.3}, {-0.9, 0.3, 1.1}},
                                                 {{1e-12, 0, 0}, {1e9, 1e9, 0}, {0, 1e-7, 1e-7}}};
  for (const double last_mass : {0.0, -1.0}) {
    for (std::vector<Values> rows : mixings) {
      SCOPED_TRACE(testing::PrintToString(rows));
      Model model;
      for (Values& row : rows) {
        model.rates.push_back(row[0] * rates[0] + row[1] * rates[1] + row[2] * rates[2]);
        row[2] *= last_mass;
      }
      model.mass = sparse_matrix(rows);
      const double last = last_mass == 0 ? std::exp(-3) : 2.5 * std::exp(-1) - 0.5 * std::exp(-3);
      EXPECT_TRUE(near(Integration(scheme, model).advance({{1, 1, 2}}, 0, 1).y,
                       {std::exp(-1), std::exp(-2), last}, 2e-5));
    }
  }
}

TEST_EACH_METHOD(MassMatrix, DuplicatesAddUpAndNullRestoresTheIdentity) {
  const Csr twice{{0, 3, 4}, {1, 0, 0, 1}, {0, 1.5, 0.5, 1}};
  Integration integration(scheme, {{-y(0), -y(1)}, twice});
  EXPECT_TRUE(near(integration.advance({{1, 1}}, 0, 1).y, {std::exp(-0.5), std::exp(-1)}, 1e-5));
  check(SUNGpuIntegrator_SetMassMatrix(integration.get(), nullptr, nullptr, nullptr));
  EXPECT_TRUE(same_bits(integration.advance({{1, 1}}, 0, 1),
                        Integration(scheme, {{-y(0), -y(1)}}).advance({{1, 1}}, 0, 1)));
}

TEST_EACH_METHOD(MassMatrix, RobertsonWithItsConservationLaw) {
  Problem problem = robertson();
  problem.model.rates[2] = y(0) + y(1) + y(2) - 1;
  problem.model.mass = diagonal_matrix({1, 1, 0});
  for (const Jacobian jacobian : {Jacobian::analytic, Jacobian::differences}) {
    Integration integration(scheme, problem.model, jacobian);
    check(SUNGpuIntegrator_SetTolerances(integration.get(), 1e-4,
                                         Values{1e-11, 1e-14, 1e-11}.data()));
    const Outcome outcome = integration.advance({{1, 0, 0.5}}, 0, 1e11);
    EXPECT_TRUE(all_done(outcome)) << name_of(jacobian);
    EXPECT_LT(largest_error(outcome.y, problem.published, 1e-10), 0.02) << name_of(jacobian);
    EXPECT_LT(outcome.statistics.steps, 1500) << name_of(jacobian);
  }
}

}  // namespace
}  // namespace tests
