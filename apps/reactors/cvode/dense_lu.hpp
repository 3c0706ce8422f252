// cuBLAS's batched LU with partial pivoting, as a SUNLinearSolver. It is a substitute for SUNDIALS'
// MAGMA solver, and like that solver it overwrites the matrix with its factors.
#pragma once

#include "support/memory_space.hpp"

namespace sungpu::kinetics {

// Makes a solver for a matrix from SUNMatrix_GpuSparseDense with blocks of n unknowns. The solver
// works on y's stream. This function is defined only in a build with CUDA vectors.
support::LinearSolver make_dense_lu(N_Vector y, int n);

}  // namespace sungpu::kinetics
