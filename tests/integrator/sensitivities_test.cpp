// Derivatives by parameters and by the initial state.
#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Sensitivities = IntegratorTest;
ON_BOTH_BACKENDS(Sensitivities);

// u' = -p u^2, and v is drawn to u^2 or equals it. The sensitivities are those to p and to u(0).
enum class Form { ode, dae, mixed_dae };

Model model_of(Form form) {
  const Formula u = y(0), v = y(1), slope = -p() * u * u;
  if (form == Form::ode) return {{slope, 2 * u * slope + 1e4 * (u * u - v)}};
  if (form == Form::dae) return {{slope, u * u - v}, diagonal_matrix({1, 0})};
  return {{slope, slope + u * u - v}, sparse_matrix({{1, 0}, {1, 0}})};
}

void add_sensitivities(Integration& integration, Form form, bool with_couplings = true) {
  const Formula u = y(0);
  const double mixed = form == Form::mixed_dae ? 1 : 0;
  std::vector<Formula> couplings;
  for (int q = 0; with_couplings && q < 2; ++q) {
    const Formula du = y(2 + 2 * q), dp = q == 0 ? 1 : 0, first = -2 * (p() * du + dp * u);
    const Formula stiff = (2e4 - 12 * p() * u) * du - 6 * dp * u * u;
    couplings.insert(couplings.end(),
                     {first, form == Form::ode ? stiff : mixed * first + 2 * du, 0});
  }
  integration.set_sensitivities({-u * u, (form == Form::ode ? -2 * u : -mixed) * u * u, 0, 0},
                                couplings);
}

Values exact(const Values& constants, double time) {
  Values states;
  for (const double k : constants) {
    const double u = 1 / (1 + k * time), by_k = -time * u * u, by_start = u * u;
    states.insert(states.end(), {u, u * u, by_k, 2 * u * by_k, by_start, 2 * u * by_start});
  }
  return states;
}

TEST_EACH_METHOD(Sensitivities, MatchAClosedForm) {
  const Values constants = spread(37, 0, 20);
  for (const Form form : {Form::ode, Form::dae, Form::mixed_dae}) {
    SCOPED_TRACE(static_cast<int>(form));
    Integration integration(scheme, model_of(form));
    add_sensitivities(integration, form);
    integration.set_tolerances(1e-9, 1e-11);
    integration.set_output_times({1});

    // A DAE finds its algebraic unknown and that one's sensitivities itself.
    const Values start = form == Form::ode ? exact({0}, 0) : Values{1, 5, 0, 7, 1, 0};
    const Outcome outcome = integration.advance(cells_from(start, constants), 0, 3);
    ASSERT_TRUE(all_done(outcome));
    EXPECT_TRUE(near(outcome.y, exact(constants, 3), 1e-7));
    EXPECT_TRUE(near(outcome.outputs, exact(constants, 1), 1e-7));
    EXPECT_LE(outcome.statistics.factorisations,
              outcome.statistics.steps + outcome.statistics.rejected_steps + 10LL * 37);
  }
}

// Without the right couplings a Rosenbrock method would lose its order, and need far more steps.
TEST_EACH_METHOD(Sensitivities, CostFewExtraSteps) {
  Integration integration(scheme, model_of(Form::ode));
  integration.set_tolerances(1e-8, 1e-10);
  const Outcome without = integration.advance(cells_from({1, 1}, {5}), 0, 3);
  add_sensitivities(integration, Form::ode);
  const Outcome with = integration.advance(cells_from(exact({0}, 0), {5}), 0, 3);
  EXPECT_LT(with.statistics.steps, 3 * without.statistics.steps);
}

TEST_P(Sensitivities, BdfNeedsOnlyTheDerivativesByTheParameters) {
  Integration integration(with(SUNGPU_BDF), model_of(Form::ode));
  add_sensitivities(integration, Form::ode, /*with_couplings=*/false);
  integration.set_tolerances(1e-9, 1e-11);
  const Outcome outcome = integration.advance(cells_from(exact({0}, 0), {1, 9}), 0, 3);
  EXPECT_TRUE(near(outcome.y, exact({1, 9}, 3), 1e-7));
}

// The state stays zero, so only the sensitivity can limit the steps.
TEST_EACH_METHOD(Sensitivities, MeetTheTolerancesOfTheirScale) {
  Integration integration(scheme, decay());
  integration.set_sensitivities({1e-20 * cos(t())}, {0}, {1e20});
  const Outcome outcome = integration.advance(cells_from({0, 0}, {0}), 0, 30);
  EXPECT_NEAR(1e20 * outcome.y[1], (std::cos(30) + std::sin(30)) / 2, 1e-4);
}

TEST_EACH_METHOD(Sensitivities, GoThroughDosesAndEvents) {
  Integration integration(scheme, {{-p() * y(0)}});
  integration.set_sensitivities({-y(0)}, {-1});
  integration.set_tolerances(1e-9, 1e-12);
  integration.set_stops({1}, {1});
  integration.set_events({y(0) - 0.01}, {{-1, SUNTRUE}});
  const Outcome outcome = integration.advance(cells_from({1, 0}, {2}), 0, 10);
  const double time = std::log(100 * (1 + std::exp(2))) / 2;
  const double by_p = -time * std::exp(-2 * time) - (time - 1) * std::exp(2 - 2 * time);
  EXPECT_TRUE(near(outcome.t_reached, {time}, 1e-6));
  EXPECT_TRUE(near(outcome.y, {0.01, by_p}, 1e-7));
}

TEST_EACH_METHOD(Sensitivities, DoNotDependOnTheOtherCells) {
  Integration integration(scheme, model_of(Form::ode));
  add_sensitivities(integration, Form::ode);
  const Values constants = spread(200, 0, 20);
  const Outcome all = integration.advance(cells_from(exact({0}, 0), constants), 0, 3);
  const Outcome one = integration.advance(cells_from(exact({0}, 0), {constants[150]}), 0, 3);
  EXPECT_TRUE(same_bits(all.of({150}), one));
}

TEST_P(Sensitivities, RefuseWhatTheyCannotServe) {
  const Cells cells = cells_from(exact({0}, 0), {1});
  Integration rosenbrock(with(SUNGPU_RODAS4), model_of(Form::ode));
  add_sensitivities(rosenbrock, Form::ode, /*with_couplings=*/false);
  EXPECT_REFUSED(rosenbrock.advance(cells, 0, 1).code, "jacobian_derivatives");
  add_sensitivities(rosenbrock, Form::ode);
  rosenbrock.set_non_negative({1, 1});
  EXPECT_REFUSED(rosenbrock.advance(cells, 0, 1).code, "non-negativity");

  const SUNGpuCellsFn nothing = [](const SUNGpuWork*, void*) { return 0; };
  const auto set = [](const Integration& integration, int count, SUNGpuCellsFn dfdp, double scale) {
    return SUNGpuIntegrator_SetSensitivities(integration.get(), count, dfdp, nullptr, &scale);
  };
  EXPECT_REFUSED(set(rosenbrock, -1, nothing, 1), "count");
  EXPECT_REFUSED(set(rosenbrock, 1 << 30, nothing, 1), "a cell may have");
  EXPECT_REFUSED(set(rosenbrock, 1, nullptr, 1), "dfdp");
  EXPECT_REFUSED(set(rosenbrock, 1, nothing, 0), "scale");
  EXPECT_REFUSED(set({with(SUNGPU_BDF), decay(), Jacobian::differences}, 1, nothing, 1),
                 "Jacobian");
}

}  // namespace
}  // namespace tests
