#include "common/program_test.hpp"

namespace tests {
namespace {

using Flame = ProgramTest;

// The speed is that of Cantera 3.2.0's FreeFlame with unity-Lewis-number transport, on 822 points.
TEST_P(Flame, MovesAtCanterasSpeed) {
  const Run result = run_here("flame", "--plot plot.svg");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_NEAR(result.figure("speed"), 1.641, 0.016);
  EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("0.4 ms"));
}

ON_BOTH_BACKENDS(Flame);

}  // namespace
}  // namespace tests
