// reactors under mpiexec, against the same program started alone.
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <vector>

#include "common/program_test.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

class ReactorsOnRanks : public ProgramTest {
 protected:
  // Each rank has its own arguments, after those that all have.
  Run run_on(const std::vector<std::string>& ranks, const std::string& common) const {
    std::string line = fmt::format("TMPDIR='{}' {}", scratch.path(""), SUNGPU_LAUNCHER);
    for (const std::string& own : ranks) {
      line += fmt::format("{}{}/reactors' --backend {} {} {}", &own == ranks.data() ? " " : " : ",
                          SUNGPU_RANKS_FLAG " 1 '" SUNGPU_BINARY_DIR, backend(), common, own);
    }
    return run_line(line + " </dev/null");
  }
  Run run_on(int ranks, const std::string& common) const {
    return run_on(std::vector<std::string>(ranks), common);
  }

  // The numbers of two result files, row by row.
  void expect_alike(const std::string& name, const std::string& reference,
                    const std::vector<std::string>& columns, double tolerance) const {
    const support::CsvTable actual(scratch.path(name), columns, {});
    const support::CsvTable expected(scratch.path(reference), columns, {});
    ASSERT_EQ(actual.rows(), expected.rows());
    for (std::size_t row = 0; row < actual.rows(); ++row) {
      for (const std::string& column : columns) {
        if (actual.text(row, column) == expected.text(row, column)) continue;  // "nan" too
        const double value = expected.number(row, column);
        EXPECT_NEAR(actual.number(row, column), value, tolerance * std::abs(value) + 1e-13)
            << column << " in row " << row;
      }
    }
  }

  std::string cases(const std::string& rows) const {
    return fmt::format("{} --cases {}", mechanism,
                       scratch.write("in.csv", "T0,P0,X0,t_end\n" + rows));
  }

  const std::string mechanism = fmt::format("'{}'", carried_file("h2o2.yaml"));
};

TEST_P(ReactorsOnRanks, UnequalSharesOfCasesMatchOneRank) {
  std::string rows = "300,1e5,H2:2 O2:1 AR:4,1e-3\n";  // which does not ignite
  for (int k = 0; k < 6; ++k) rows += fmt::format("{},2e5,H2:2 O2:1 AR:4,1e-3\n", 1500 - 70 * k);
  const std::string job = cases(rows) + " --plot out.svg";
  ASSERT_EQ(run_here("reactors", job + " --out one.csv").code, 0);
  for (const int ranks : {2, 3}) {
    std::filesystem::remove(scratch.path("out.svg"));
    const Run result = run_on(ranks, job + " --out many.csv");
    ASSERT_EQ(result.code, 0) << result.err;
    EXPECT_EQ(result.figure("ranks"), ranks);
    EXPECT_EQ(result.out.find("mechanism"), result.out.rfind("mechanism")) << result.out;
    expect_alike("many.csv", "one.csv", {"T0", "ignition_delay", "T_end"}, 1e-3);
    EXPECT_THAT(sungpu::read_file(scratch.path("out.svg")), HasSubstr("1150 K"));
  }
}

TEST_P(ReactorsOnRanks, UnequalSharesOfStatesMatchOneRank) {
  scratch.write("in.csv", "T,P,X_H2,X_O2\n1500,1e5,0.5,0.5\n1200,2e5,0.6,0.4\n1400,3e5,0.7,0.3\n");
  const std::string job = mechanism + " --states in.csv --dt 1e-5 --reactor constant-pressure";
  ASSERT_EQ(run_here("reactors", job + " --out one.csv").code, 0);
  ASSERT_EQ(run_on(2, job + " --out many.csv").code, 0);
  expect_alike("many.csv", "one.csv", {"T", "P", "X_OH", "evaluations"}, 1e-12);
}

TEST_P(ReactorsOnRanks, UnequalSharesOfCellsMatchOneRank) {
  const std::string job = mechanism + " --cells 101";
  ASSERT_EQ(run_here("reactors", job + " --out one.csv").code, 0);
  for (const int ranks : {2, 3}) {
    const Run result = run_on(ranks, job + " --out many.csv");
    ASSERT_EQ(result.code, 0) << result.err;
    EXPECT_EQ(result.figure("speed"), 101);
    expect_alike("many.csv", "one.csv", {"H2", "O2", "OH", "H2O", "T"}, 0);
  }
  ASSERT_EQ(run_on(2, job + " --integrator cvode --out many.csv").code, 0);
  ASSERT_EQ(run_here("reactors", job + " --integrator cvode --out one.csv").code, 0);
  expect_alike("many.csv", "one.csv", {"H2", "O2", "OH", "H2O", "T"}, 1e-4);
}

// A cell takes the same steps wherever it runs, and so does a batch of one cell.
TEST_P(ReactorsOnRanks, ARankMayHaveNoWork) {
  const std::string one_case = cases("1400,2e5,H2:2 O2:1,1e-4\n") + " --plot out.svg ";
  const std::string two_cells = mechanism + " --cells 2 ";
  for (const std::string& input :
       {one_case, two_cells, one_case + "--batch-size 1 ", two_cells + "--batch-size 1 "}) {
    const Run alone = run_here("reactors", input + "--out one.csv");
    const Run together = run_on(3, input + "--out many.csv");
    ASSERT_EQ(alone.code, 0);
    ASSERT_EQ(together.code, 0);
    const std::size_t repairs = alone.out.find("\nrepairs ");
    EXPECT_THAT(together.out,
                HasSubstr(alone.out.substr(repairs, alone.out.find(')', repairs) - repairs)));
    EXPECT_EQ(sungpu::read_file(scratch.path("many.csv")),
              sungpu::read_file(scratch.path("one.csv")));
  }
}

TEST_P(ReactorsOnRanks, ACaseThatFailsOnOneRankIsNamedAndTheRestAreWritten) {
  const std::string job =
      cases("1400,2e5,H2:2 O2:1,1e-4\n1e9,1e300,H2:2 O2:1,1\n1300,2e5,H2:2 O2:1,1e-4\n");
  const Run alone = run_here("reactors", job + " --out one.csv");
  const Run together = run_on(2, job + " --out many.csv");
  expect_one_line(together, "the first case without a result");
  EXPECT_EQ(together.err, alone.err);
  expect_alike("many.csv", "one.csv", {"ignition_delay", "T_end"}, 1e-3);
}

TEST_P(ReactorsOnRanks, AnErrorOnOneRankEndsAllWithOneLine) {
  const std::string job = mechanism + " --out out.csv";
  const std::string fine = "--cells 9";
  expect_one_line(run_on({fine, "--cells none", fine}, job), "rank 1: --cells");
  expect_one_line(run_on({fine, fine, fine + " --phase absent"}, job), "rank 2: ");
  const std::string too_tight = fine + " --rtol 1e-30 --atol 1e-60";
  expect_one_line(run_on({fine, too_tight}, job), "rank 1: cell 2 of 9: ");
  expect_one_line(run_on({fine, too_tight}, job + " --integrator cvode"), "rank 1: CVODE");
  expect_one_line(run_on({fine, "--cells 8"}, job), "not given the same files and options");
  expect_one_line(run_on({fine, "--help"}, job), "not given the same files and options");
  expect_one_line(run_on(2, mechanism + " --cells 9 --out absent/out.csv"), "cannot write");
  expect_one_line(run_on(3, "absent.yaml --cells 9"), "absent.yaml");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("out.csv")));
}

ON_BOTH_BACKENDS(ReactorsOnRanks);

}  // namespace
}  // namespace tests
