// Dense references for one block: LAPACK's answer, and a nearly exact one to judge it by.
#pragma once

#include <cstddef>
#include <vector>

#include "common/system.hpp"

namespace tests {

struct Dense {
  Dense(const System& system, int block);

  double& operator()(int i, int j) { return values[std::size_t{1} * j * n + i]; }
  double operator()(int i, int j) const { return values[std::size_t{1} * j * n + i]; }

  // Solves with dgesv. The result is NaN if dgesv finds the block singular.
  std::vector<double> solve_with_lapack(std::vector<double> b) const;

  // Solves in long double, with iterative refinement.
  std::vector<double> solve_exactly(const std::vector<double>& b) const;

  int n;
  std::vector<double> values;
};

// One block's part of a vector.
std::vector<double> part_of(const std::vector<double>& vector, int block, int n);

// Multiplies the rows and columns of a system by up to so many decades. The factors are powers of
// two, so that the exact solution stays the same.
class Scaling {
 public:
  Scaling(const System& system, double decades, unsigned seed);

  // Leaves this block unscaled.
  void exempt(int block);

  System scaled(System system) const;
  std::vector<double> scaled_right_hand_side(std::vector<double> b) const;
  std::vector<double> unscaled_solution(std::vector<double> x) const;

 private:
  int n_;
  std::vector<double> rows_, columns_;
};

}  // namespace tests
