// Reads Jacobians that were sampled from a run, in the binary format that `bench --jacobians`
// takes.
#pragma once

#include <string>
#include <vector>

namespace support {

struct JacobianFile {
  // Throws if the file cannot be opened, or does not have the format.
  explicit JacobianFile(const std::string& path);

  int n;
  std::vector<int> row_start, column;  // the CSR pattern
  std::vector<double> steps;           // the integrator's step at each sample
  std::vector<double> values;          // sample after sample
};

}  // namespace support
