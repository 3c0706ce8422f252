// The batches of linear systems that are timed, and the checks of their solutions.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "chemistry/model/model.hpp"

namespace bench {

// A few distinct systems with one CSR pattern; a batch repeats them.
struct Problem {
  int nnz() const { return static_cast<int>(column.size()); }
  std::size_t samples() const { return right_hand_sides.size() / n; }

  std::string name;
  int n = 0;
  std::vector<int> row_start, column;
  std::vector<double> values, right_hand_sides;
  bool positive_definite = false;
  bool needs_exchanges = false;
  // The weight of each unknown in an integrator's error norm. It is empty if the problem has no
  // weights.
  // NOLINTNEXTLINE(readability-redundant-member-init): GCC then lets an initialiser leave it out
  std::vector<double> weights{};
  bool judged_by_weights = false;
};

// Returns Newton matrices I - hJ at states along ignitions, where h is the integrator's own step at
// that state. `mechanism` is FILE.yaml or FILE.yaml:PHASE. There is one problem for each kind of
// Jacobian, and all use the same states.
std::vector<Problem> chemistry_problems(const std::string& mechanism,
                                        const std::vector<kinetics::JacobianKind>& kinds);

// The dense problem has random blocks with a dominant diagonal.
inline constexpr const char* kDenseName = "dense";
Problem dense_problem(int n);

// I + c L for the Laplacian L of a grid such as "16x16" or "8x8x8", with a c for each sample.
Problem grid_problem(const std::string& grid);

// Returns a hundred samples, of which `percent` need a row exchange: two neighbouring diagonal
// entries are tiny, and the two entries that couple them are large. The pair differs from sample to
// sample, so no single order of the rows serves all.
Problem with_bad_pivots(const Problem& problem, int percent);

// Scales the problem as Newton's method meets it. Each value of b gets the size of its unknown's
// tolerance, and the normwise error measures each row in that unit. A problem without weights gets
// weights of 1.
Problem in_units_of_weights(Problem problem);

struct BackwardError {
  double normwise = 0, componentwise = 0;  // the worst block's; infinite if any is not a number
};

struct Batch {
  std::vector<double> values() const { return repeated(problem.values, problem.nnz()); }
  std::size_t stored_values() const { return std::size_t{1} * blocks * problem.nnz(); }
  std::vector<double> right_hand_side() const;

  // Where a vector holds unknown i of a block.
  std::size_t at(std::size_t block, std::size_t i) const {
    return species_major ? i * blocks + block : block * problem.n + i;
  }

  // Repeats the samples to fill the batch. `samples` holds `length` values for each sample.
  std::vector<double> repeated(const std::vector<double>& samples, std::size_t length) const;

  // Returns the backward error of A x = b in the worst block.
  BackwardError error(const std::vector<double>& x, const std::vector<double>& b) const;

  const Problem& problem;
  int blocks;
  bool species_major = false;
};

}  // namespace bench
