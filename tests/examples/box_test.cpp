#include <array>
#include <filesystem>
#include <sstream>

#include "common/program_test.hpp"

namespace tests {
namespace {

class Box : public ProgramTest {
 protected:
  // The program takes any GPU that it can see.
  Run run_box(const std::string& arguments, const std::string& program = "box") const {
    return run_line(fmt::format("{}'{}/{}' {}", on_device() ? "" : "CUDA_VISIBLE_DEVICES= ",
                                SUNGPU_BINARY_DIR, program, arguments));
  }

  void expect_values_of_scipy(const std::string& program) const;
};

// The values are from SciPy's LSODA at a relative tolerance of 1e-10, with the same constants in
// each step. Nothing reacts in the polar night.
void Box::expect_values_of_scipy(const std::string& program) const {
  const Run result = run_box("'" + project_file("examples/box/ozone.kpp") + "'", program);
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr(on_device() ? "GPU" : "CPU"));
  const auto expect_row = [&](int latitude, const std::array<double, 3>& expected) {
    SCOPED_TRACE(latitude);
    const std::size_t start = result.out.find(fmt::format("\n{} ", latitude));
    ASSERT_NE(start, std::string::npos);
    std::istringstream row(result.out.substr(start));
    row >> latitude;
    for (const double wanted : expected) {
      double printed = -1;
      row >> printed;
      EXPECT_NEAR(printed, wanted, 1e-3 * wanted);
    }
  };
  expect_row(-90, {3e12, 2e9, 0});
  expect_row(-60, {3.017921e12, 1.773140e9, 2.268600e8});
  expect_row(0, {3.327720e12, 1.158965e9, 8.410349e8});
  expect_row(90, {3.349683e12, 1.614958e9, 3.850416e8});
}

TEST_P(Box, AgreesWithSciPy) { expect_values_of_scipy("box"); }

TEST_P(Box, InFortranAgreesWithSciPy) {
  if (!std::filesystem::exists(SUNGPU_BINARY_DIR "/box_fortran")) {
    GTEST_SKIP() << "SUNGPU_FORTRAN is off";
  }
  expect_values_of_scipy("box_fortran");
}

TEST_P(Box, NamesAMissingMechanism) {
  expect_one_line(run_box(""), "usage");
  expect_one_line(run_box("absent.kpp"), "absent.kpp");
}

ON_BOTH_BACKENDS(Box);

}  // namespace
}  // namespace tests
