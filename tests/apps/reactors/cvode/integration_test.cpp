// Reactors whose batches share the steps of one CVODE.
#include <sunlinsol/sungpu_jacobian.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/reactors.hpp"
#include "reactors/cvode/grouping.hpp"
#include "reactors/flow_cells.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

using kinetics::Case;
using kinetics::Outcome;
using kinetics::Settings;

class Integration : public DeviceVectorTest {
 protected:
  static Settings cvode() { return settings_for(kinetics::Method::cvode); }

  static Settings single_precision() {
    Settings settings = cvode();
    settings.precision = SUNGPUCHOL_SINGLE;
    return settings;
  }
};

TEST_P(Integration, TheCarriedMechanismsIgniteAsInCanteraInBothPrecisions) {
  for (const std::string name : {"h2o2", "gri30"}) {
    const Loaded m(GetParam(), carried_file(name + ".yaml"));
    const std::string reference = carried_file(name + "_ignition.csv");
    const kinetics::Statistics full = expect_canteras_ignitions(m, reference, cvode());
    const kinetics::Statistics single = expect_canteras_ignitions(m, reference, single_precision());
    EXPECT_EQ(full.single_setups, 0);
    if (name != "gri30") continue;  // blocks as small as hydrogen's may have no such kernels
    EXPECT_GT(10 * single.single_setups, 9 * single.setups);
    EXPECT_LE(10 * single.cell_iterations, 11 * full.cell_iterations);
  }
}

// The temperature's row is full, so each unknown has a colour of its own.
TEST_P(Integration, DifferencesIgniteAsInCanteraAtOneEvaluationAColourWhateverTheBatch) {
  Settings settings = cvode();
  settings.difference_jacobian = true;
  for (const auto& [name, batch_size] : {std::pair("h2o2", 1), {"h2o2", 24}, {"gri30", 0}}) {
    const std::string stem = carried_file(name);
    const Loaded m(GetParam(), stem + ".yaml");
    settings.batch_size = batch_size;
    settings.fused_setup = batch_size != 1;
    const kinetics::Statistics s = expect_canteras_ignitions(m, stem + "_ignition.csv", settings);
    EXPECT_GT(s.jacobians, 0);
    // One extra evaluation checks the pattern, and a strongly nonlinear row sometimes needs
    // another.
    EXPECT_GE(s.rates_for_jacobians, (m.n() + 1) * s.jacobians);
    EXPECT_LT(s.rates_for_jacobians, (m.n() + 2) * s.jacobians);
  }
}

TEST_P(Integration, ProbingFindsTheChemistrysPatternAndTheCheckerKnowsItsApproximation) {
  struct Problem {
    kinetics::Cells at(N_Vector y) const {
      return {cells, support::data_of(y), support::data_of(time_scale.get())};
    }
    int cells;
    support::Vector time_scale;
    const kinetics::Chemistry* chemistry;
  };
  const auto rates = [](double, N_Vector y, N_Vector slope, void* data) {
    const Problem& p = *static_cast<Problem*>(data);
    p.chemistry->rates(p.at(y), support::data_of(slope));
    return 0;
  };
  const auto jacobian = [](double, N_Vector y, N_Vector, SUNMatrix J, void* data, auto...) {
    const Problem& p = *static_cast<Problem*>(data);
    p.chemistry->jacobian(p.at(y), SUNMatrix_GpuSparse_Data(J));
    return 0;
  };

  constexpr int kCells = 16;
  const Loaded exact(GetParam(), carried_file("gri30.yaml"));
  const Loaded rough(GetParam(), carried_file("gri30.yaml"), "",
                     kinetics::JacobianKind::approximate);
  const auto n = static_cast<int>(exact.n());
  const auto matrix_of = [&](const kinetics::Model& model) {
    return matrix({kCells,
                   n,
                   {model.row_start.begin(), model.row_start.end()},
                   {model.column.begin(), model.column.end()},
                   std::vector<double>(kCells * model.column.size())});
  };
  Problem problem{kCells, vector(std::vector<double>(kCells, 1)), exact.chemistry.get()};
  const support::Vector y =
      vector(kinetics::draw_cells(exact.mechanism, exact.model, "CH4:1", kCells, 1).states);

  const support::Matrix J = matrix_of(exact.model);
  const support::Matrix found = own(SUNGpuJac_Probe(rates, 0, y.get(), &problem, kCells, n,
                                                    SUNGPUSPARSE_BLOCK_MAJOR, memory(), nullptr));
  EXPECT_EQ(SUNMatCopy(found.get(), J.get()), 0) << last_error();
  // Argon never reacts, yet the model stores its diagonal and its temperature derivative.
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockNNZ(found.get()), SUNMatrix_GpuSparse_BlockNNZ(J.get()) - 2);

  SUNGpuJacEntry worst{};
  support::check(SUNGpuJac_Check(J.get(), jacobian, rates, 0, y.get(), &problem, &worst));
  EXPECT_LE(worst.error, 1e-4) << worst.block << ": (" << worst.row << ", " << worst.column
                               << ") is " << worst.given << ", not " << worst.estimate;
  problem.chemistry = rough.chemistry.get();
  support::check(
      SUNGpuJac_Check(matrix_of(rough.model).get(), jacobian, rates, 0, y.get(), &problem, &worst));
  EXPECT_GT(worst.error, 0.9);
}

TEST_P(Integration, PublishedMechanismsIgniteAsInCantera) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& p : published_mechanisms()) {
    if (p.has_ignitions) {
      expect_canteras_ignitions({GetParam(), p},
                                outside_file("reference/" + p.name + "_ignition.csv"), cvode());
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
    Settings one_batch = cvode();
    one_batch.batch_size = idle + 1;
    const Outcome outcome = ignite(*m.chemistry, one_batch, cases).outcomes[idle / 2];
    return std::abs(outcome.ignition_delay / table.number(kRow, "ignition_delay") - 1);
  };
  const double alone = error_among(0);
  const double among_idle = error_among(10'000);
  RecordProperty("error_ratio", std::to_string(among_idle / alone));
  EXPECT_LE(among_idle, 3 * alone);
}

TEST_P(Integration, ACaseThatCannotBeIntegratedCostsTheOthersNothing) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  Settings one_batch = cvode();
  one_batch.batch_size = 3;
  expect_a_case_to_fail_alone(m, one_batch, "CVODE");
}

TEST_P(Integration, AFlowStepMatchesCellsRunAloneAtTightTolerance) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  ASSERT_EQ(kinetics::default_fuel(m.mechanism), "H2:1");
  const std::vector<double> start =
      kinetics::draw_cells(m.mechanism, m.model, "H2:1", 101, 1).states;
  EXPECT_EQ(kinetics::draw_cells(m.mechanism, m.model, "H2:1", 101, 1).states, start);
  EXPECT_NE(kinetics::draw_cells(m.mechanism, m.model, "H2:1", 101, 2).states, start);

  const std::vector<double> expected = advanced_tightly(m, start, 1e-7);
  EXPECT_GT(relative_error(start, expected), 1e-2);

  std::vector<Settings> variants{cvode(), single_precision()};
  variants.emplace_back(cvode()).fused_setup = false;
  if (on_device()) variants.emplace_back(cvode()).solver = kinetics::SolverKind::dense;
  if (on_device() && KINETICS_HAVE_BATCH_QR) {
    variants.emplace_back(cvode()).solver = kinetics::SolverKind::batch_qr;
  }
  for (const Settings& settings : variants) {
    SCOPED_TRACE(&settings - variants.data());
    std::vector<double> actual = start;
    advance_cells(*m.chemistry, settings, actual, 1e-7);
    for (std::size_t k = 0; k < actual.size(); ++k) {
      EXPECT_NEAR(actual[k], expected[k], 1e-4 * expected[k] + 1e-13);
    }
  }
}

TEST_P(Integration, GroupingLikeCellsSavesStepsAndKeepsTheirOrder) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  const std::vector<double> start =
      kinetics::draw_cells(m.mechanism, m.model, "H2:1", on_device() ? 100'003 : 203, 1).states;
  Settings settings = cvode();
  std::vector<double> grouped = start;
  const kinetics::Statistics fewer = advance_cells(*m.chemistry, settings, grouped, 1e-7);
  EXPECT_GT(fewer.batches, 1);

  // The batches run concurrently, in an order that varies.
  std::vector<double> again = start;
  advance_cells(*m.chemistry, settings, again, 1e-7);
  EXPECT_TRUE(again == grouped);

  settings.group_cells = false;
  std::vector<double> as_they_come = start;
  const kinetics::Statistics more = advance_cells(*m.chemistry, settings, as_they_come, 1e-7);
  EXPECT_LT(3 * fewer.cell_steps, 2 * more.cell_steps);
  for (std::size_t k = 0; k < grouped.size(); ++k) {
    ASSERT_NEAR(grouped[k], as_they_come[k], 1e-3 * as_they_come[k] + 1e-13);
  }
}

TEST_P(Integration, GroupedBatchesHoldEveryCellOnceAndKeepToTheBatchSize) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  for (const auto& [cells, most] : {std::pair(1, 0), {9, 1}, {5000, 0}, {50'001, 7000}}) {
    SCOPED_TRACE(cells);
    Settings settings = cvode();
    settings.batch_size = most;
    const auto [order, schedule] = kinetics::group_cells(
        *m.chemistry, settings, kinetics::draw_cells(m.mechanism, m.model, "H2:1", cells, 1).states,
        1e-7);
    EXPECT_EQ(std::set(order.begin(), order.end()).size(), cells);
    EXPECT_EQ(*std::max_element(order.begin(), order.end()), cells - 1);
    std::size_t first = 0;
    for (const std::size_t end : schedule.ends) {
      EXPECT_GT(end, first);
      EXPECT_LE(end - first, most > 0 ? most : cells);
      first = end;
    }
    EXPECT_EQ(first, cells);
  }
}

TEST_P(Integration, ACellThatCannotBeIntegratedEndsAFlowStepWithItsCause) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  std::vector<double> states = kinetics::draw_cells(m.mechanism, m.model, "H2:1", 40, 1).states;
  states[20 * m.n()] = NAN;
  Settings settings = cvode();
  settings.batch_size = 8;
  EXPECT_THAT([&] { advance_cells(*m.chemistry, settings, states, 1e-7); },
              testing::ThrowsMessage<kinetics::IntegrationError>(HasSubstr("CVODE")));
}

ON_BOTH_BACKENDS(Integration);

}  // namespace
}  // namespace tests
