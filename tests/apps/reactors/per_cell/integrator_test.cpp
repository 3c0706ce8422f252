// Reactors that take their own steps.
#include <algorithm>
#include <cmath>

#include "common/reactors.hpp"
#include "reactors/flow_cells.hpp"

namespace tests {
namespace {

using kinetics::Case;
using kinetics::Method;
using kinetics::Outcome;
using kinetics::Settings;

class OwnSteps : public DeviceVectorTest {
 protected:
  template <class Check>
  static void with_own_steps(const Check& check) {
    with_each_method([&](const Settings& settings) {
      if (settings.method != Method::cvode) check(settings);
    });
  }

  static std::vector<double> hydrogen_cells(const Loaded& m, std::size_t count) {
    return kinetics::draw_cells(m.mechanism, m.model, "H2:1", count, 1).states;
  }
};

TEST_P(OwnSteps, EveryMethodIgnitesTheCarriedMechanismsAsCanteraDoes) {
  for (const std::string name : {"h2o2", "gri30"}) {
    const Loaded m(GetParam(), carried_file(name + ".yaml"));
    with_own_steps([&](const Settings& settings) {
      expect_canteras_ignitions(m, carried_file(name + "_ignition.csv"), settings);
    });
  }
}

// A Rosenbrock method factors a matrix in every step, which is slow for the largest mechanisms, so
// it gets a sample of their cases. The next test has them all.
TEST_P(OwnSteps, PublishedMechanismsIgniteAsInCantera) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& p : published_mechanisms()) {
    if (!p.has_ignitions) continue;
    const Loaded m(GetParam(), p);
    with_own_steps([&](const Settings& settings) {
      expect_canteras_ignitions(m, outside_file("reference/" + p.name + "_ignition.csv"), settings,
                                settings.method == Method::bdf ? 1 : 23);
    });
  }
}

TEST_P(OwnSteps, HugeEveryMethodIgnitesEveryPublishedCaseAsCanteraDoes) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& p : published_mechanisms()) {
    if (!p.has_ignitions) continue;
    const Loaded m(GetParam(), p);
    with_own_steps([&](const Settings& settings) {
      expect_canteras_ignitions(m, outside_file("reference/" + p.name + "_ignition.csv"), settings);
    });
  }
}

TEST_P(OwnSteps, BdfIgnitesAsInCanteraWithEveryJacobianAndPrecision) {
  const std::string reference = carried_file("gri30_ignition.csv");
  constexpr std::size_t kStride = 5;
  const Loaded rough(GetParam(), carried_file("gri30.yaml"), "",
                     kinetics::JacobianKind::approximate);
  expect_canteras_ignitions(rough, reference, {}, kStride);

  const Loaded m(GetParam(), carried_file("gri30.yaml"));
  Settings single;
  single.precision = SUNGPUCHOL_SINGLE;
  expect_canteras_ignitions(m, reference, single, kStride);

  // The temperature's row is full, so each unknown has a colour of its own.
  Settings differences;
  differences.difference_jacobian = true;
  EXPECT_EQ(expect_canteras_ignitions(m, reference, differences, kStride).own_steps.colours, m.n());
}

// A growing radical amplifies the errors of the steps. In about one cell of 10,000 they exceed a
// hundred tolerances, also under CVODE, and such a value is held to twice CVODE's error.
TEST_P(OwnSteps, AFlowStepMatchesCvodeAtTightTolerance) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  const std::vector<double> start = hydrogen_cells(m, 101);
  const std::vector<double> expected = advanced_tightly(m, start, 1e-7);
  Settings one_by_one = settings_for(Method::cvode);
  one_by_one.batch_size = 1;
  std::vector<double> peer = start;
  advance_cells(*kinetics::make_chemistry(m.model, MemorySpace::host), one_by_one, peer, 1e-7);

  with_own_steps([&](const Settings& settings) {
    std::vector<double> actual = start;
    const kinetics::Statistics statistics = advance_cells(*m.chemistry, settings, actual, 1e-7);
    for (std::size_t k = 0; k < actual.size(); ++k) {
      const double usual = 1e-4 * expected[k] + 1e-13, of_peer = std::abs(peer[k] - expected[k]);
      EXPECT_NEAR(actual[k], expected[k], std::max(usual, 2 * of_peer)) << k;
    }
    const kinetics::CellWork& work = statistics.own_steps;
    EXPECT_EQ(work.cells, 101);
    EXPECT_GT(work.most_evaluations * work.cells, 2 * work.evaluations);
    EXPECT_GE(statistics.factored_blocks, work.jacobians);
    EXPECT_GE(work.jacobians, work.cells);
  });
}

TEST_P(OwnSteps, ACellsResultDoesNotDependOnTheOtherCells) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  const std::vector<double> start = hydrogen_cells(m, 300);
  const auto last_cell = [&](const std::vector<double>& states) {
    return std::vector<double>(&states[states.size() - m.n()], &states.back() + 1);
  };
  const Case igniting = hydrogen(m, 1300, 1e-4);
  with_own_steps([&](const Settings& settings) {
    std::vector<double> all = start, alone = last_cell(start);
    advance_cells(*m.chemistry, settings, all, 1e-7);
    advance_cells(*m.chemistry, settings, alone, 1e-7);
    EXPECT_EQ(last_cell(all), alone);

    const Outcome first = ignite(*m.chemistry, settings, {igniting}).outcomes[0];
    const Outcome second =
        ignite(*m.chemistry, settings, {hydrogen(m, 1000, 1), igniting}).outcomes[1];
    EXPECT_EQ(first.ignition_delay, second.ignition_delay);
    EXPECT_EQ(first.final_temperature, second.final_temperature);
  });
}

TEST_P(OwnSteps, OneIntegratorDoesBothJobsInTurn) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  std::vector<double> actual = hydrogen_cells(m, 20);
  std::vector<double> expected = actual;
  advance_cells(*m.chemistry, {}, expected, 1e-7);

  const auto integrator = kinetics::make_integrator(*m.chemistry, {});
  integrator->warm_up();
  integrator->ignite({hydrogen(m, 1500, 4e-5)}, 10, kinetics::ignore_progress);
  double done = 0;
  integrator->advance(actual, 1e-7, [&](double cells) { done += cells; });
  EXPECT_EQ(actual, expected);
  EXPECT_EQ(done, 20);
}

TEST_P(OwnSteps, ACaseThatCannotBeIntegratedCostsTheOthersNothing) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  with_own_steps([&](const Settings& settings) {
    expect_a_case_to_fail_alone(m, settings, "the integration stops at 0 s: ");
  });
}

TEST_P(OwnSteps, ACellThatCannotBeIntegratedIsNamedWithItsCause) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  std::vector<double> states = hydrogen_cells(m, 40);
  states[20 * m.n()] = NAN;
  EXPECT_THAT(
      [&] { advance_cells(*m.chemistry, {}, states, 1e-7); },
      testing::Throws<kinetics::CellError>(testing::AllOf(
          testing::Field(&kinetics::CellError::cell, 20),
          testing::Property(&kinetics::CellError::what,
                            HasSubstr(SUNGpuIntegrator_StatusText(SUNGPU_CELL_NOT_FINITE))))));
}

// The cases would take minutes, and the job is stopped as soon as one is reported as finished.
TEST_P(OwnSteps, AJobThatIsCutShortKeepsItsFinishedCases) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  std::vector<Case> cases(20'000, hydrogen(m, 1000, 2));
  cases[0] = hydrogen(m, 300, 1);
  Settings slow = settings_for(Method::rodas3);
  slow.relative_tolerance = 1e-11;
  const kinetics::Ignitions result = ignite(*m.chemistry, slow, cases, 0, [](double more) {
    if (more > 0) throw std::runtime_error("the machine has failed");
  });
  EXPECT_TRUE(result.cut_short());
  EXPECT_NEAR(result.outcomes.front().final_temperature, 300, 1e-6);
  EXPECT_EQ(result.outcomes.back().error, "the machine has failed");
}

ON_BOTH_BACKENDS(OwnSteps);

}  // namespace
}  // namespace tests
