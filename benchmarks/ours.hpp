// SunGpuSparse, through its public interface.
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

// Microseconds by the host's clock, for the whole batch.
struct Creation {
  double extra() const { return with_creation - alone; }

  int blocks = 0;
  double alone = 0;          // one Setup and one Solve
  double with_creation = 0;  // those, and making and destroying matrix and solver
  BackwardError error;
};

// With default settings.
OurSolver measure_ours(const Batch& batch, sungpu::MemorySpace space);

// Each valid row of the kernel table but the one that `chosen` ran.
std::vector<OurSolver> measure_other_kernels(const Batch& batch, sungpu::MemorySpace space,
                                             const OurSolver& chosen);

// As in a Newton iteration: with the problem's weights, and right-hand sides of their size; the
// errors are in those units.
OurSolver measure_single(const Batch& batch, sungpu::MemorySpace space);

OurSolver measure_species_major(const Batch& batch, sungpu::MemorySpace space);
Operations measure_operations(const Batch& batch, sungpu::MemorySpace space);

// For a pattern that the process has seen before.
Creation measure_creation(const Batch& batch, sungpu::MemorySpace space);

}  // namespace bench
