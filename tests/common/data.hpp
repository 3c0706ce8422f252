// Test data: the project's own, and published sets that SUNGPU_TEST_DATA may point at.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "common/system.hpp"

namespace tests {

inline std::string project_file(const std::string& path) { return SUNGPU_SOURCE_DIR "/" + path; }
inline std::string carried_file(const std::string& name) {
  return project_file("examples/kinetics/data/" + name);
}

std::string outside_file(const std::string& path);

#define SKIP_WITHOUT_OUTSIDE_DATA() \
  if (outside_file("").empty()) GTEST_SKIP() << "SUNGPU_TEST_DATA is not set"

// A published mechanism in the folder that SUNGPU_TEST_DATA names.
struct Published {
  std::string name, phase;
  int factor_entries;  // of its exact Jacobian under diagonal Markowitz; 0 if not known
  bool has_ignitions;
};
const std::vector<Published>& published_mechanisms();

struct JacobianSamples {
  explicit JacobianSamples(const std::string& path);

  // I - gamma J, with the integrator's own gamma times `factor`.
  System newton_matrices(double factor = 1) const;

  System jacobians;
  std::vector<double> gamma;
};

// An empty temporary folder, which the destructor removes with its contents.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return folder_ / name; }
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace tests
