#include "common/program_test.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

using DaeExamples = ProgramTest;

TEST_P(DaeExamples, HeatIsSolvedByCholeskyAndConvergesAtSecondOrder) {
  const Run coarse = run_here("heat", "--members 37 --grid 6");
  const Run fine = run_here("heat", "--members 37 --grid 12 --plot plot.svg");
  ASSERT_EQ(fine.code, 0) << fine.err;
  EXPECT_THAT(coarse.out, HasSubstr("Cholesky"));
  EXPECT_THAT(fine.out, HasSubstr("Cholesky"));
  EXPECT_LT(fine.figure("error"), 2e-3);
  EXPECT_NEAR(coarse.figure("error") / fine.figure("error"), 4, 0.2);
  EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("Bi = 10"));
}

TEST_P(DaeExamples, EachBatteryStopsAtItsOwnCutOff) {
  const Run result =
      run_here("battery", "--members 9 --batch-size 9 --fastest 40 --out out.csv --plot plot.svg");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_LT(result.figure("error"), 1e-4);

  // A slow discharge yields almost all of the anode's 5.22 Ah, and the fastest is cut off at once.
  const support::CsvTable table(scratch.path("out.csv"));
  ASSERT_EQ(table.rows(), 9);
  EXPECT_NEAR(table.number(0, "charge_Ah"), 5.1, 0.12);
  for (std::size_t row = 1; row < table.rows(); ++row) {
    EXPECT_LE(table.number(row, "charge_Ah"), table.number(row - 1, "charge_Ah"));
  }
  EXPECT_GT(table.number(5, "charge_Ah"), 1);
  EXPECT_EQ(table.number(8, "end_time_s"), 0);
  EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("0.2 C"));
}

TEST_P(DaeExamples, NameTheFaultInTheirOptions) {
  expect_one_line(run_here("heat", "--members 0"), "--members");
  expect_one_line(run_here("heat", "--plot no/plot.svg"), "cannot write no/plot.svg");
  expect_one_line(run_here("battery", "--slowest nan"), "--slowest");
}

ON_BOTH_BACKENDS(DaeExamples);

}  // namespace
}  // namespace tests
