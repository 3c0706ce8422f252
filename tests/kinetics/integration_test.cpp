#include <cmath>

#include "kinetics/integration/flow.hpp"
#include "kinetics/integration/ignition.hpp"
#include "kinetics/loaded.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

using kinetics::Case;
using kinetics::Outcome;
using kinetics::Settings;

class Integration : public DeviceVectorTest {
 protected:
  static Case hydrogen(const Loaded& m, double temperature, double end_time) {
    return {temperature, kinetics::kAtmosphere, m.mechanism.mole_fractions("H2:2 O2:1 N2:3.76"),
            end_time};
  }

  static void expect_canteras_ignitions(const Loaded& m, const std::string& path) {
    SCOPED_TRACE(path);
    const support::CsvTable table(path);
    std::vector<Case> cases;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      cases.push_back({table.number(row, "T0"), table.number(row, "P0"),
                       m.mechanism.mole_fractions(table.text(row, "X0")),
                       table.number(row, "t_end")});
    }
    ASSERT_EQ(cases.size(), 24);
    const std::vector<Outcome> outcomes = kinetics::ignite(*m.chemistry, {}, cases).outcomes;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      EXPECT_NEAR(outcomes[row].ignition_delay / table.number(row, "ignition_delay"), 1, 1e-3)
          << row;
      EXPECT_NEAR(outcomes[row].final_temperature, table.number(row, "T_end"), 0.5) << row;
    }
  }
};

TEST_P(Integration, TheCarriedMechanismsIgniteAsInCantera) {
  for (const std::string name : {"h2o2", "gri30"}) {
    expect_canteras_ignitions({GetParam(), carried_file(name + ".yaml")},
                              carried_file(name + "_ignition.csv"));
  }
}

TEST_P(Integration, PublishedMechanismsIgniteAsInCantera) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& p : published_mechanisms()) {
    if (p.has_ignitions) {
      expect_canteras_ignitions({GetParam(), p},
                                outside_file("reference/" + p.name + "_ignition.csv"));
    }
  }
}

TEST_P(Integration, IdleCellsDoNotDiluteAnIgnitingOne) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  const support::CsvTable table(carried_file("h2o2_ignition.csv"));
  constexpr std::size_t kRow = 7;
  const Case igniting{table.number(kRow, "T0"), table.number(kRow, "P0"),
                      m.mechanism.mole_fractions(table.text(kRow, "X0")),
                      table.number(kRow, "t_end")};
  const auto error_among = [&](int idle) {
    std::vector<Case> cases(idle + 1, hydrogen(m, 300, igniting.end_time));
    cases[idle / 2] = igniting;
    Settings one_batch;
    one_batch.batch_size = idle + 1;
    const Outcome outcome = kinetics::ignite(*m.chemistry, one_batch, cases).outcomes[idle / 2];
    return std::abs(outcome.ignition_delay / table.number(kRow, "ignition_delay") - 1);
  };
  const double alone = error_among(0);
  const double among_idle = error_among(10'000);
  RecordProperty("error_ratio", std::to_string(among_idle / alone));
  EXPECT_LE(among_idle, 3 * alone);
}

TEST_P(Integration, ACaseThatCannotBeIntegratedCostsTheOthersNothing) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  Settings one_batch;
  one_batch.batch_size = 3;
  const std::vector<Outcome> outcomes =
      kinetics::ignite(*m.chemistry, one_batch,
                       {hydrogen(m, 1500, 1e-4), hydrogen(m, 1e200, 1e-4), hydrogen(m, 400, 1e-4)})
          .outcomes;
  EXPECT_GT(outcomes[0].ignition_delay, 0);
  EXPECT_THAT(outcomes[1].error, HasSubstr("CVODE"));
  EXPECT_TRUE(std::isnan(outcomes[1].final_temperature));
  EXPECT_TRUE(std::isnan(outcomes[2].ignition_delay));
  EXPECT_NEAR(outcomes[2].final_temperature, 400, 1e-6);
}

TEST_P(Integration, ACurvePassesThroughTheTemperaturesOfShorterRuns) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  const std::vector<Outcome> outcomes =
      kinetics::ignite(*m.chemistry, {}, {hydrogen(m, 1500, 4e-5), hydrogen(m, 1500, 2e-5)}, 10)
          .outcomes;
  ASSERT_EQ(outcomes[0].curve.size(), 10);
  EXPECT_NEAR(outcomes[0].curve[4], outcomes[1].final_temperature, 0.1);
  EXPECT_NEAR(outcomes[0].curve[9], outcomes[0].final_temperature, 1e-9);
}

TEST_P(Integration, AFlowStepMatchesCellsRunAloneAtTightTolerance) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  ASSERT_EQ(kinetics::default_fuel(m.mechanism), "H2:1");
  const std::vector<double> start =
      kinetics::draw_cells(m.mechanism, m.model, "H2:1", 101, 1).states;
  EXPECT_EQ(kinetics::draw_cells(m.mechanism, m.model, "H2:1", 101, 1).states, start);
  EXPECT_NE(kinetics::draw_cells(m.mechanism, m.model, "H2:1", 101, 2).states, start);

  std::vector<double> expected = start;
  kinetics::advance(*kinetics::make_chemistry(m.model, Place::host),
                    {1e-10, 1e-20, kinetics::SolverKind::gpuchol, 1}, expected, 1e-7);
  EXPECT_GT(relative_error(start, expected), 1e-2);

  std::vector<kinetics::SolverKind> solvers{kinetics::SolverKind::gpuchol};
  if (on_device() && KINETICS_HAVE_BATCH_QR) solvers.push_back(kinetics::SolverKind::batch_qr);
  for (const kinetics::SolverKind solver : solvers) {
    Settings settings;
    settings.solver = solver;
    std::vector<double> actual = start;
    kinetics::advance(*m.chemistry, settings, actual, 1e-7);
    for (std::size_t k = 0; k < actual.size(); ++k) {
      EXPECT_NEAR(actual[k], expected[k], 1e-4 * expected[k] + 1e-13);
    }
  }
}

ON_BOTH_BACKENDS(Integration);

TEST(Flow, GroupingLikeCellsSavesStepsAndKeepsTheirOrder) {
  const kinetics::Mechanism mechanism = kinetics::read_mechanism(carried_file("h2o2.yaml"));
  const kinetics::Model model = kinetics::build_model(mechanism, kinetics::JacobianKind::exact);
  const auto chemistry = kinetics::make_chemistry(model, Place::host);
  std::vector<double> grouped = kinetics::draw_cells(mechanism, model, "H2:1", 203, 1).states;
  std::vector<double> as_they_come = grouped;

  Settings settings;
  const std::int64_t fewer = kinetics::advance(*chemistry, settings, grouped, 1e-7).steps;
  settings.group_cells = false;
  EXPECT_LT(3 * fewer, 2 * kinetics::advance(*chemistry, settings, as_they_come, 1e-7).steps);
  for (std::size_t k = 0; k < grouped.size(); ++k) {
    ASSERT_NEAR(grouped[k], as_they_come[k], 1e-3 * as_they_come[k] + 1e-13);
  }
}

}  // namespace
}  // namespace tests
