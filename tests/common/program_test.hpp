// Runs the built programs in an empty folder.
#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "common/backend_test.hpp"
#include "common/data.hpp"
#include "core/text/text.hpp"

namespace tests {

class ProgramTest : public DeviceVectorTest {
 protected:
  struct Run {
    // Returns the number that follows `label` at the start of a line of standard output, or NaN if
    // there is no such line.
    double figure(const std::string& label) const {
      const std::size_t line = out.find("\n" + label + " ");
      return line == std::string::npos ? NAN : std::strtod(&out[line + label.size() + 1], nullptr);
    }

    int code;
    std::string out, err;
  };

  Run run(const std::string& program, const std::string& arguments = "") const {
    return run_line(fmt::format("'{}/{}' {}", SUNGPU_BINARY_DIR, program, arguments));
  }

  Run run_line(const std::string& line) const {
    const int status = std::system(
        fmt::format("cd '{}' && {} >out.txt 2>err.txt", scratch.path(""), line).c_str());
    return {WEXITSTATUS(status), sungpu::read_file(scratch.path("out.txt")),
            sungpu::read_file(scratch.path("err.txt"))};
  }

  static std::string backend() { return on_device() ? "cuda" : "cpu"; }

  // Runs the program on this test's back end.
  Run run_here(const std::string& program, const std::string& arguments) const {
    return run(program, fmt::format("--backend {} {}", backend(), arguments));
  }

  static void expect_one_line(const Run& result, const std::string& cause) {
    EXPECT_EQ(result.code, 1);
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
  }

  Scratch scratch;
};

}  // namespace tests
