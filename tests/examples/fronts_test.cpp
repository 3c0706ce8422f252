#include <sstream>

#include "common/program_test.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

using FrontsExample = ProgramTest;

TEST_P(FrontsExample, ConvergesAndEveryPreconditionerGivesTheSameAnswerInFewerIterations) {
  for (const std::string format : {"dia", "csr"}) {
    const Run result = run_here("fronts", "--grid 8 --plot plot.svg --format " + format);
    ASSERT_EQ(result.code, 0) << result.err;
    EXPECT_NEAR(result.figure("order"), 2, 0.05);
    EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("t = 0.125"));

    long iterations_with_none = 0;
    for (const std::string name : {"none", "jacobi", "ic0", "ilu0"}) {
      std::istringstream row(result.out.substr(result.out.find("\n" + name) + name.size() + 1));
      double seconds = 0, difference = NAN;
      long steps = 0, setups = 0, iterations = 0;
      row >> seconds >> steps >> setups >> iterations >> difference;
      EXPECT_LT(difference, 1e-3) << name;
      if (name == "none") {
        iterations_with_none = iterations;
      } else {
        EXPECT_LT(3 * iterations, iterations_with_none) << name;
      }
    }
  }
  expect_one_line(run_here("fronts", "--preconditioner ilu1"), "--preconditioner");
}

ON_BOTH_BACKENDS(FrontsExample);

}  // namespace
}  // namespace tests
