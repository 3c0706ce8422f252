// The matrix and the linear solver that CVODE gets for a batch of reactors.
#pragma once

#include <memory>
#include <vector>

#include "reactors/common/settings.hpp"
#include "support/memory_space.hpp"

namespace sungpu::kinetics {

struct LinearSystem {
  std::shared_ptr<void> library_handles;  // CUDA handles that the matrix and solver borrow
  support::Matrix matrix;
  support::LinearSolver solver;
  // Returns the array of a matrix's values, block after block. For SolverKind::dense each block is
  // dense, and otherwise it holds the values of the CSR pattern.
  double* (*values_of)(SUNMatrix) = SUNMatrix_GpuSparse_Data;
};

// Throws unless this build has the solver, and the solver can work in this memory space.
void require_solver(SolverKind kind, MemorySpace space);

// Makes a matrix whose blocks have this CSR pattern, and a solver for it. The length of y gives the
// number of blocks. On a GPU, the matrix and the solver queue their work on y's CUDA stream.
LinearSystem make_linear_system(SolverKind kind, MemorySpace space,
                                const std::vector<int>& row_start, const std::vector<int>& column,
                                N_Vector y);

}  // namespace sungpu::kinetics
