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
  std::vector<Entry> entries;  // lists both triangles, even if symmetric; duplicates add up
};

// Reads a coordinate or array file of any symmetry, with real, integer or pattern values. Every
// entry of a pattern file gets the value 1. Any other file causes an exception that gives the file,
// the line and the cause.
Triplets read_matrix_market(const std::string& path);

// Returns the text of an array file with the given columns.
std::string matrix_market_array(const std::vector<std::vector<double>>& columns);

}  // namespace mtxsolve
