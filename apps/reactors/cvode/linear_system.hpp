// The matrix and the linear solver that CVODE gets for a batch of reactors.
#pragma once

#include <memory>
#include <vector>

#include "support/memory_space.hpp"

namespace kinetics {

enum class SolverKind { gpuchol, batch_qr, dense };

struct LinearSystem {
  std::shared_ptr<void> library_handles;  // CUDA handles that the matrix and solver borrow
  support::Matrix matrix;
  support::LinearSolver solver;
  // Returns a matrix's values, block after block. A block is dense or follows the pattern.
  double* (*values_of)(SUNMatrix) = SUNMatrix_GpuSparse_Data;
};

// Throws unless this build has the solver, and the solver can work in this memory space.
void require_solver(SolverKind kind, sungpu::MemorySpace space);

// Makes a system whose blocks have this CSR pattern. The length of y gives the number of blocks,
// and the work goes on y's stream.
LinearSystem make_linear_system(SolverKind kind, sungpu::MemorySpace space,
                                const std::vector<int>& row_start, const std::vector<int>& column,
                                N_Vector y);

}  // namespace kinetics
