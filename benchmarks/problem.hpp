// The batches of linear systems that are timed, and the checks of their solutions.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "chemistry/model/model.hpp"

namespace bench {

// A few distinct linear systems, called samples, that share one CSR pattern. A Batch repeats the
// samples to get its number of blocks.
struct Problem {
  int nnz() const { return static_cast<int>(column.size()); }
  std::size_t samples() const { return right_hand_sides.size() / n; }

  std::string name;
  int n = 0;
  std::vector<int> row_start, column;
  std::vector<double> values, right_hand_sides;
  bool positive_definite = false;
  bool needs_exchanges = false;
  // For each sample, the weight of each unknown in an integrator's error norm, which is one over
  // the unknown's tolerance. The vector is empty if the problem does not come from an integrator.
  // NOLINTNEXTLINE(readability-redundant-member-init): GCC then lets an initialiser leave it out
  std::vector<double> weights{};
  bool judged_by_weights = false;
};

// Returns Newton matrices I - hJ at states along ignitions, where h is the integrator's own step at
// that state. `mechanism` is FILE.yaml or FILE.yaml:PHASE. There is one problem for each kind of
// Jacobian, and all use the same states.
std::vector<Problem> chemistry_problems(const std::string& mechanism,
                                        const std::vector<kinetics::JacobianKind>& kinds);

// Returns Newton matrices I - hJ from a file of Jacobians and step sizes; the guide's page on the
// programs gives its format.
Problem sampled_problem(const std::string& path);

// The dense problem has random blocks with a dominant diagonal.
inline constexpr const char* kDenseName = "dense";
Problem dense_problem(int n);

// Returns matrices I + c L, where L is the Laplacian of a grid such as "16x16" or "8x8x8". The
// factor c is 1 in the first matrix, 2 in the second, and so on.
Problem grid_problem(const std::string& grid);

// Returns a problem with a hundred distinct matrices, of which `percent` cannot be factored
// accurately without a row exchange. In each of those, two neighbouring diagonal entries are tiny,
// and the two entries that couple them are large. The pair of rows differs from matrix to matrix,
// so no single order of the rows suits them all.
Problem with_bad_pivots(const Problem& problem, int percent);

// Scales the problem to resemble a Newton iteration inside an integrator. Each value of b is
// multiplied by its unknown's tolerance, which is one over its weight. The normwise error will then
// divide each row by that tolerance. A problem without weights gets weights of 1.
Problem in_units_of_weights(Problem problem);

struct BackwardError {
  double normwise = 0, componentwise = 0;  // the largest over all blocks; infinite after a NaN
};

struct Batch {
  std::vector<double> values() const { return repeated(problem.values, problem.nnz()); }
  std::size_t stored_values() const { return std::size_t{1} * blocks * problem.nnz(); }
  std::vector<double> right_hand_side() const;

  // Returns the index of unknown i of a block in the batch's vectors.
  std::size_t at(std::size_t block, std::size_t i) const {
    return species_major ? i * blocks + block : block * problem.n + i;
  }

  // Returns `length` values for each block of the batch. `samples` holds `length` values for each
  // of the problem's distinct systems, and the blocks cycle through those systems.
  std::vector<double> repeated(const std::vector<double>& samples, std::size_t length) const;

  // Returns the backward error of A x = b in the worst block.
  BackwardError error(const std::vector<double>& x, const std::vector<double>& b) const;

  const Problem& problem;
  int blocks;
  bool species_major = false;
};

}  // namespace bench
