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
  double alone = 0;          // one Setup and one Solve
  double with_creation = 0;  // the same, plus making and destroying matrix and solver
  BackwardError error;
};

// Times Setup and Solve with the default settings.
OurSolver measure_ours(const Batch& batch, sungpu::MemorySpace space);

// Forces and times each kernel of the kernel table that is valid for this batch, except the one
// that `chosen` ran.
std::vector<OurSolver> measure_other_kernels(const Batch& batch, sungpu::MemorySpace space,
                                             const OurSolver& chosen);

// Times single-precision factors as a Newton iteration uses them: with the problem's error weights,
// and with right-hand sides of the size of the tolerances. The errors are weighted likewise.
OurSolver measure_single(const Batch& batch, sungpu::MemorySpace space);

OurSolver measure_species_major(const Batch& batch, sungpu::MemorySpace space);
Operations measure_operations(const Batch& batch, sungpu::MemorySpace space);

// Times creation for a pattern that the process has already analysed.
Creation measure_creation(const Batch& batch, sungpu::MemorySpace space);

}  // namespace bench
