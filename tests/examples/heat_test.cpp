#include "common/program_test.hpp"

namespace tests {
namespace {

using Heat = ProgramTest;

TEST_P(Heat, IsSolvedByCholeskyAndConvergesAtSecondOrder) {
  const Run coarse = run_here("heat", "--members 37 --grid 6");
  const Run fine = run_here("heat", "--members 37 --grid 12 --plot plot.svg");
  ASSERT_EQ(fine.code, 0) << fine.err;
  EXPECT_THAT(coarse.out, HasSubstr("Cholesky"));
  EXPECT_THAT(fine.out, HasSubstr("Cholesky"));
  EXPECT_LT(fine.figure("error"), 2e-3);
  EXPECT_NEAR(coarse.figure("error") / fine.figure("error"), 4, 0.2);
  EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("Bi = 10"));
}

TEST_P(Heat, NamesTheFaultInItsOptions) {
  expect_one_line(run_here("heat", "--members 0"), "--members");
  expect_one_line(run_here("heat", "--plot no/plot.svg"), "cannot write no/plot.svg");
}

ON_BOTH_BACKENDS(Heat);

}  // namespace
}  // namespace tests
