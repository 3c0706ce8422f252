// The methods converge as fast as their theory says, on problems with closed forms.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Order = IntegratorTest;
ON_BOTH_BACKENDS(Order);

// Both problems are nonlinear and depend on the time. Their solution is (exp(sin t), 2 + cos t).
Values smooth_solution(double time) { return {std::exp(std::sin(time)), 2 + std::cos(time)}; }

Model smooth_ode() { return {{y(0) * (y(1) - 2), -log(y(0)) + (2 + cos(t())) / y(1) - 1}}; }

Model smooth_dae() {
  const Formula z = 2 + cos(t());
  return {{y(0) * (y(1) - 2), y(0) * y(1) * y(1) - exp(sin(t())) * z * z}, diagonal_matrix({1, 0})};
}

// Returns the largest error at several ends, since the error at one may happen to vanish.
double error_with_fixed_steps(const Scheme& scheme, const Model& model, double step) {
  Integration integration(scheme, model);
  integration.set_tolerances(0.5, 0.5);
  integration.set_step_limits(step, step);
  Cells cells = cells_from(smooth_solution(0), Values(4));
  cells.t1 = {0.5, 1, 1.5, 2};
  const Outcome outcome = integration.advance(cells, 0, 0);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_EQ(outcome.statistics.steps, std::lround(5 / step));
  double error = 0;
  for (int cell = 0; cell < 4; ++cell) {
    error = std::max(error, largest_error(outcome.of({cell}).y, smooth_solution(cells.t1[cell])));
  }
  return error;
}

TEST_P(Order, RosenbrockMethodsHaveTheirOrder) {
  for (const auto& [method, order] :
       {std::pair{SUNGPU_RODAS3, 3}, {SUNGPU_RODAS4, 4}, {SUNGPU_RODAS5P, 5}}) {
    for (const Model& model : {smooth_ode(), smooth_dae()}) {
      const double coarse = error_with_fixed_steps(with(method), model, 1.0 / 16);
      const double fine = error_with_fixed_steps(with(method), model, 1.0 / 32);
      EXPECT_NEAR(std::log2(coarse / fine), order + 0.2, 0.5)
          << "order " << order << (model.has_mass_matrix() ? ", DAE" : ", ODE");
    }
  }
}

// At order 5, a millionth of the tolerance takes ten times the steps, and gives 1e-5 of the error.
// At order 4 it would take sixteen times the steps.
TEST_P(Order, BdfReachesOrderFive) {
  for (const Model& model : {smooth_ode(), smooth_dae()}) {
    Integration integration(with(SUNGPU_BDF), model);
    Values steps, errors;
    for (const double tolerance : {1e-5, 1e-11}) {
      integration.set_tolerances(tolerance, tolerance);
      const Outcome outcome = integration.advance({smooth_solution(0)}, 0, 10);
      ASSERT_TRUE(all_done(outcome));
      steps.push_back(static_cast<double>(outcome.statistics.steps));
      errors.push_back(largest_error(outcome.y, smooth_solution(10)));
    }
    EXPECT_LT(steps[1] / steps[0], 11.5);
    EXPECT_LT(errors[0], 1e-3);
    EXPECT_LT(errors[1], 1e-8);
  }
}

TEST_EACH_METHOD(Order, OutputsBetweenStepsFollowTheTolerance) {
  const Values times = spread(97, 0, 3);
  Values expected;
  for (const double time : times) {
    for (const double value : smooth_solution(time)) expected.push_back(value);
  }
  for (const Model& model : {smooth_ode(), smooth_dae()}) {
    Integration integration(scheme, model);
    integration.set_output_times(times);
    for (const double tolerance : {1e-4, 1e-8}) {
      integration.set_tolerances(tolerance, tolerance);
      const Outcome outcome = integration.advance({smooth_solution(0)}, 0, 3);
      EXPECT_LT(largest_error(outcome.outputs, expected), 50 * tolerance)
          << (model.has_mass_matrix() ? "DAE" : "ODE");
    }
  }
}

TEST_EACH_METHOD(Order, TimeCostsNoMoreStepsThanAnUnknownInItsPlace) {
  const auto rate = [](const Formula& time) { return -50 * (y(0) - sin(time)) + cos(time); };
  const Outcome timed = Integration(scheme, {{rate(t())}}).advance({{0}}, 0, 2);
  const Outcome autonomous = Integration(scheme, {{rate(y(1)), 1}}).advance({{0, 0}}, 0, 2);
  EXPECT_TRUE(near(timed.y, {0.909297}, 5e-6));
  EXPECT_LE(timed.statistics.steps, autonomous.statistics.steps * 3 / 2);
}

TEST_EACH_METHOD(Order, ALateStartKeepsTheAccuracy) {
  Integration integration(scheme, {{-50 * (y(0) - sin(t() - p())) + cos(t() - p())}});
  Cells cells = cells_from({0}, {0, 1e6, -1e6});
  cells.t0 = cells.parameters;
  cells.t1 = {2, 1e6 + 2, -1e6 + 2};
  const Outcome outcome = integration.advance(cells, 0, 0);
  EXPECT_TRUE(near(outcome.y, Values(3, std::sin(2)), 5e-6));
  EXPECT_THAT(outcome.evaluations, testing::Each(testing::Le(3 * outcome.evaluations[0])));
}

}  // namespace
}  // namespace tests
