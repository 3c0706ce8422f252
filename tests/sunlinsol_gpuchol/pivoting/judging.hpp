// Solving a batch of dense squares through the public interface, and judging the results by plain
// arithmetic that shares nothing with the library.
#pragma once

#include <string>
#include <vector>

#include "common/system.hpp"
#include "sunlinsol_gpuchol/pivoting/hostile_blocks.hpp"
#include "support/memory_space.hpp"

namespace tests::hostile {

// A known solution, whose error is measured in units of the given sizes.
struct Known {
  Known(const Square& a, std::vector<double> unknown_sizes, Random& random);

  double error_of(const double* solution) const;

  std::vector<double> sizes, x, b;
};

// The units of the guarantee: the inverse of each column's sum, or for Cholesky of each diagonal
// entry's root.
std::vector<double> promised_sizes(const Square& a, bool cholesky);

// The infinity-norm condition number, once the columns are multiplied by the sizes and the rows are
// equilibrated. It is infinite for a singular block.
double condition(const Square& a, const std::vector<double>& sizes);

struct Solved {
  std::vector<int> status;
  std::vector<std::vector<double>> solutions;  // one for each right-hand side
  std::string kernel;
  SUNGpuCholMethod method;
  bool single;
  sunindextype repaired;
};

// The pattern is sorted, and has each entry that is not +0 in some block.
System as_system(const std::vector<Square>& blocks);

Solved solve_squares(const std::vector<Square>& blocks,
                     const std::vector<std::vector<double>>& right_hand_sides,
                     sungpu::MemorySpace space, SUNGpuCholMethod method, bool single);

}  // namespace tests::hostile
