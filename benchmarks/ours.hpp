// Times SunGpuSparse through its public interface.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "measure.hpp"

namespace bench {

struct OurSolver {
  SolverTimes times;
  std::string kernel;
  std::size_t factor_entries = 0;
  sunindextype repaired = 0;
  std::size_t bytes = 0;  // of matrix and solver
  bool single = false;    // whether its factors were floats
};

struct Operations {
  OperationTime scale_add_identity, copy, product;
};

// The cost of creating a matrix and a solver. Times are in microseconds by the host's clock, for
// the whole batch.
struct Creation {
  double extra() const { return with_creation - alone; }

  int blocks = 0;
  double alone = 0;          // the time of one Setup and one Solve
  double with_creation = 0;  // `alone`, plus making and destroying the matrix and the solver
  BackwardError error;
};

// Times Setup and Solve with the default settings.
OurSolver measure_ours(const Batch& batch, sungpu::MemorySpace space);

// Times each other kernel that can factor this batch, by forcing the solver to use it. The kernel
// that the solver chose by itself, `chosen.kernel`, is skipped.
std::vector<OurSolver> measure_other_kernels(const Batch& batch, sungpu::MemorySpace space,
                                             const OurSolver& chosen);

// Times single-precision factors under the conditions of a Newton iteration. The solver gets the
// problem's error weights (one over each unknown's tolerance), and the right-hand sides have the
// size of the tolerances. The normwise error is measured with the same weights.
OurSolver measure_single(const Batch& batch, sungpu::MemorySpace space);

OurSolver measure_species_major(const Batch& batch, sungpu::MemorySpace space);
Operations measure_operations(const Batch& batch, sungpu::MemorySpace space);

// Times the creation of a matrix and a solver, for a pattern that this process has already
// analysed. The time therefore leaves out the analysis.
Creation measure_creation(const Batch& batch, sungpu::MemorySpace space);

}  // namespace bench
