// Reads and writes real matrices in the Matrix Market exchange format.
#pragma once

#include <string>
#include <vector>

namespace mtxsolve {

struct Entry {
  int row, column;  // from 0
  double value;
};

struct Triplets {
  int rows = 0, columns = 0;
  std::vector<Entry> entries;  // with both triangles; duplicates add up
};

// Reads coordinate and array files with real, integer or pattern values (a pattern's are 1), and of
// any symmetry. Anything else is refused with file, line and cause.
Triplets read_matrix_market(const std::string& path);

// Returns the text of an array file with the given columns.
std::string matrix_market_array(const std::vector<std::vector<double>>& columns);

}  // namespace mtxsolve
