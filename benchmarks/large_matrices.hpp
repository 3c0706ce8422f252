// Single matrices too large for a GPU's cache: generated ones, and a user's own.
#pragma once

#include <string>
#include <vector>

namespace bench {

// Zero-based CSR, with sorted rows and no duplicates.
struct LargeMatrix {
  int nnz() const { return static_cast<int>(column.size()); }

  std::string name;
  int rows = 0, columns = 0;
  std::vector<int> row_start, column;
  std::vector<double> values;
};

std::vector<std::string> large_matrix_names();

// Generates the named square matrix, which is the same in every run. Every diagonal entry is
// stored, positive and dominant. All matrices but "power-law" and "scattered" are symmetric.
// `scale` multiplies the number of rows.
LargeMatrix make_large_matrix(const std::string& name, double scale = 1);

// Reads a Matrix Market file, and names the matrix after the file.
LargeMatrix read_large_matrix(const std::string& path);

}  // namespace bench
