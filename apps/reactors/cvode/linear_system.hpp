// The matrix and the linear solver that CVODE gets for a batch of reactors.
#pragma once

#include <memory>
#include <vector>

#include "support/memory_space.hpp"

namespace kinetics {

enum class SolverKind { gpuchol, batch_qr, dense };

struct LinearSystem {
  std::shared_ptr<void> library_handles;  // that the two below borrow
  support::Matrix matrix;
  support::LinearSolver solver;
  double* (*values_of)(SUNMatrix) = nullptr;  // block after block: dense, or as the pattern
};

// Throws unless that solver is built, and runs in that place.
void require_solver(SolverKind kind, sungpu::MemorySpace space);

// For as many blocks with this CSR pattern as y has room for, on y's stream.
LinearSystem make_linear_system(SolverKind kind, sungpu::MemorySpace space,
                                const std::vector<int>& row_start, const std::vector<int>& column,
                                N_Vector y);

}  // namespace kinetics
