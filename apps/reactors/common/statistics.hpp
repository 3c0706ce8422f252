// The work that an integration took.
#pragma once

#include <cstdint>

namespace sungpu::kinetics {

// The work of cells that take their own steps, summed over those cells.
struct CellWork {
  CellWork& operator+=(const CellWork& other);

  std::int64_t cells = 0;
  std::int64_t steps = 0, rejected_steps = 0, evaluations = 0, jacobians = 0;
  std::int64_t single_factorisations = 0;  // those that gave single-precision factors
  // These three are maxima, not sums.
  std::int64_t most_evaluations = 0;  // of one cell
  std::int64_t colours = 0;           // of a finite-difference Jacobian
  std::int64_t bytes = 0;             // of the work space
};

struct Statistics {
  Statistics& operator+=(const Statistics& other);

  // How many cell matrices our solver factored, and how many of them it had to factor again.
  std::int64_t factored_blocks = 0, repaired_blocks = 0;
  CellWork own_steps;

  // The remaining counts and times are those of CVODE, summed over its batches.
  std::int64_t batches = 0, steps = 0, newton_iterations = 0, setups = 0, jacobians = 0;
  // Steps, Newton iterations and evaluations of the rates, with each batch's count multiplied by
  // its number of cells.
  std::int64_t cell_steps = 0, cell_iterations = 0, cell_evaluations = 0;
  std::int64_t single_setups = 0;  // Setups that gave single-precision factors
  // How often a whole batch's rates were evaluated for finite-difference Jacobians.
  std::int64_t rates_for_jacobians = 0;

  // The times are all zero if several batches ran on one GPU at once. The time measured for one
  // batch's kernel would then include other batches' kernels.
  double seconds = 0, rates_seconds = 0, jacobian_seconds = 0, setup_seconds = 0, solve_seconds = 0;
};

}  // namespace sungpu::kinetics
