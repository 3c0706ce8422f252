// Whole programs on the stand-ins: SUNDIALS' own examples and tests, unchanged, and our benchmark.
#include <array>
#include <cstdio>
#include <filesystem>
#include <sstream>

#include "common/program_test.hpp"

namespace tests {
namespace {

// The time, and three unknowns.
using Line = std::array<double, 4>;

std::vector<Line> solutions_in(const std::string& output) {
  std::vector<Line> lines;
  std::istringstream text(output);
  for (std::string line; std::getline(text, line);) {
    const std::size_t at = line.find("At t =");
    if (at == std::string::npos) continue;
    std::istringstream fields(line.substr(at));
    std::string word;
    auto& [t, u, v, w] = lines.emplace_back();
    fields >> word >> word >> word >> t >> word >> word >> u >> v >> w;
    EXPECT_FALSE(fields.fail()) << line;
  }
  return lines;
}

#define SKIP_UNLESS_BUILT(program)                                      \
  if (!std::filesystem::exists(SUNGPU_BINARY_DIR "/upstream_" program)) \
  GTEST_SKIP() << "SUNDIALS_SOURCE did not name a source folder with this program, for CMake"

class Upstream : public ProgramTest {
 protected:
  // Local errors add up, and rounding changes the steps, so two sound runs differ by a multiple of
  // the example's own tolerances.
  void expect_reference_output(const std::string& program, double rtol,
                               std::array<double, 3> atol) {
    constexpr double kMultiple = 20;
    const Run result = run("upstream_" + program);
    ASSERT_EQ(result.code, 0) << result.err;
    const std::vector<Line> actual = solutions_in(result.out);
    const std::vector<Line> expected =
        solutions_in(sungpu::read_file(SUNGPU_BINARY_DIR "/upstream_" + program + ".out"));
    ASSERT_FALSE(expected.empty());
    ASSERT_EQ(actual.size(), expected.size()) << result.err;
    double worst = 0;
    for (std::size_t k = 0; k < actual.size(); ++k) {
      EXPECT_EQ(actual[k][0], expected[k][0]);
      for (int i = 1; i <= 3; ++i) {
        const double tolerance = rtol * std::abs(expected[k][i]) + atol[i - 1];
        worst = std::max(worst, std::abs(actual[k][i] - expected[k][i]) / tolerance);
      }
    }
    std::printf("The largest difference is %.3g times the example's tolerances.\n", worst);
    EXPECT_LT(worst, kMultiple);
  }

  void expect_passes(const std::string& program, std::initializer_list<const char*> cases) {
    for (const char* arguments : cases) {
      const Run result = run("upstream_" + program, arguments);
      EXPECT_EQ(result.code, 0) << arguments << result.err;
      EXPECT_THAT(result.out, HasSubstr("SUCCESS")) << arguments;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Upstream, testing::Values(MemorySpace::device), backend_name);

TEST_P(Upstream, BlockRobertsonGivesItsReferenceOutput) {
  SKIP_UNLESS_BUILT("robertson");
  expect_reference_output("robertson", 1e-4, {1e-8, 1e-14, 1e-6});
}

TEST_P(Upstream, BatchedBrusselatorGivesItsReferenceOutput) {
  SKIP_UNLESS_BUILT("brusselator");
  expect_reference_output("brusselator", 1e-6, {1e-10, 1e-10, 1e-10});
}

TEST_P(Upstream, CusparseMatrixConforms) {
  SKIP_UNLESS_BUILT("cusparse");
  expect_passes("cusparse", {"random 101 100 1 CSR 0", "random 10 10 50 BCSR 0"});
}

TEST_P(Upstream, BatchQrConforms) {
  SKIP_UNLESS_BUILT("batchqr");
  expect_passes("batchqr", {"100 1 0", "10 10 0"});
}

TEST_P(Upstream, MagmaMatrixConforms) {
  SKIP_UNLESS_BUILT("magma_matrix");
  expect_passes("magma_matrix", {"2000 100 1 0", "10 10 100 0"});
}

TEST_P(Upstream, MagmaSolverConforms) {
  SKIP_UNLESS_BUILT("magma_solver");
  expect_passes("magma_solver", {"100 1 0", "10 1000 0"});
}

using Migration = ProgramTest;
INSTANTIATE_TEST_SUITE_P(, Migration, testing::Values(MemorySpace::device), backend_name);

// The program compares its answers with the CPU's, and exits with 1 if they differ.
TEST_P(Migration, AdvancesOneBatchAndManyBoxes) {
  if (!std::filesystem::exists(SUNGPU_BINARY_DIR "/migration_after")) {
    GTEST_SKIP() << "the benchmarks are not built";
  }
  const Run result = run("migration_after", "'" + carried_file("gri30.yaml") + "'");
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("Boxes: 16 x 4096 cells"));
}

}  // namespace
}  // namespace tests
