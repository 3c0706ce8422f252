// reactors --states, --reactor and the steepest rise, against Cantera 3.2.0 at rtol 1e-12.
#include <fmt/format.h>

#include <cmath>

#include "common/program_test.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

class ReactorKinds : public ProgramTest {
 protected:
  Run run_with(const std::string& mechanism, const std::string& arguments) const {
    return run_here("reactors", fmt::format("'{}' {}", carried_file(mechanism), arguments));
  }

  support::CsvTable result_of(const std::string& mechanism, const std::string& arguments) const {
    const Run result = run_with(mechanism, arguments + " --out out.csv");
    EXPECT_EQ(result.code, 0) << result.err;
    return support::CsvTable(scratch.path("out.csv"));
  }
};

TEST_P(ReactorKinds, ADiluteMixtureHasASteepestRiseButNoDelay) {
  scratch.write("in.csv",
                "T0,P0,X0,t_end\n1400,101325,H2:0.01 O2:0.005 AR:0.985,0.1\n"
                "1400,101325,H2:0.01 O2:0.005 AR:0.985,3e-4\n1400,101325,AR:1,0.1\n");
  for (const std::string options : {"--integrator bdf", "--integrator cvode",
                                    "--integrator rodas4 --reactor constant-pressure"}) {
    SCOPED_TRACE(options);
    const bool expands = options.find("pressure") != std::string::npos;
    const support::CsvTable table = result_of("gri30.yaml", "--cases in.csv " + options);
    EXPECT_EQ(table.text(0, "ignition_delay"), "nan");
    EXPECT_NEAR(table.number(0, "steepest_rise"), expands ? 5.50105e-4 : 5.48887e-4, 3e-7);
    EXPECT_NEAR(table.number(0, "T_end"), expands ? 1515.571 : 1586.708, 0.01);
    EXPECT_EQ(table.text(1, "steepest_rise"), "nan") << "it is still gathering speed";
    EXPECT_EQ(table.text(2, "steepest_rise"), "nan");
  }
}

// The gas has no radicals, and must ignite within one step.
TEST_P(ReactorKinds, StatesAreAdvancedAndTheOutputIsAnInput) {
  scratch.write("in.csv", "x,T,P,X_H2,X_O2,X_N2\na,1200,101325,0.3,0.15,0.55\nb,300,1e5,0,0,1\n");
  for (const std::string options : {"--integrator bdf", "--reactor constant-pressure",
                                    "--integrator cvode --reactor constant-pressure"}) {
    SCOPED_TRACE(options);
    const bool expands = options.find("pressure") != std::string::npos;
    ASSERT_EQ(run_with("h2o2.yaml", "--states in.csv --dt 5e-4 --out half.csv " + options).code, 0);
    const support::CsvTable table =
        result_of("h2o2.yaml", "--states half.csv --dt 5e-4 " + options);
    EXPECT_NEAR(table.number(0, "T"), expands ? 2772.374 : 2956.359, 0.05);
    EXPECT_NEAR(table.number(0, "P"), expands ? 101325 : 224187.2, 5);
    EXPECT_NEAR(table.number(0, "X_OH"), expands ? 0.0268488 : 0.0339686, 1e-5);
    EXPECT_EQ(table.text(0, "status"), "ok");
    EXPECT_GT(table.number(0, "evaluations"), 0);
    EXPECT_EQ(table.text(1, "x"), "b");
    EXPECT_EQ(table.number(1, "T"), 300);
  }
}

TEST_P(ReactorKinds, AStateThatFailsCostsTheOthersNothing) {
  scratch.write("in.csv",
                "T,P,X_H2,X_O2,X_N2\n1e90,1e5,0.3,0.15,0.55\n1200,101325,0.3,0.15,0.55\n");
  for (const std::string method : {"bdf", "cvode"}) {
    const Run result =
        run_with("h2o2.yaml", "--states in.csv --dt 1e-3 --out out.csv --integrator " + method);
    expect_one_line(result, "in.csv:2: this is the first cell without a result");
    const support::CsvTable table(scratch.path("out.csv"));
    EXPECT_NE(table.text(0, "status"), "ok");
    EXPECT_NEAR(table.number(1, "T"), 2956.359, 0.05);
  }
}

TEST_P(ReactorKinds, DrawnCellsKeepTheirPressureIfAsked) {
  const auto pressures = [&](const std::string& options) {
    const support::CsvTable table = result_of("h2o2.yaml", "--cells 20 " + options);
    std::vector<double> over_r(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      for (const std::string& name : table.header()) {
        if (name != "T") over_r[row] += table.number(row, name) * table.number(row, "T");
      }
    }
    return over_r;
  };
  const std::vector<double> before = pressures("--dt 1e-20"), fixed = pressures("--dt 1e-5");
  const std::vector<double> kept = pressures("--dt 1e-5 --reactor constant-pressure");
  double largest_rise = 0;
  for (std::size_t cell = 0; cell < before.size(); ++cell) {
    EXPECT_NEAR(kept[cell] / before[cell], 1, 2e-5);
    largest_rise = std::max(largest_rise, fixed[cell] / before[cell]);
  }
  EXPECT_GT(largest_rise, 1.1);
}

TEST_P(ReactorKinds, StatesNeedAStepAndAnOutputThatIsNotTheInput) {
  scratch.write("in.csv", "T,P,X_H2\n1000,1e5,1\n");
  expect_one_line(run_with("h2o2.yaml", "--states in.csv --out out.csv"), "--dt");
  expect_one_line(run_with("h2o2.yaml", "--states in.csv --dt 1e-6 --out in.csv"), "in.csv");
}

ON_BOTH_BACKENDS(ReactorKinds);

}  // namespace
}  // namespace tests
