// cuBLAS's batched LU with partial pivoting, as a SUNLinearSolver. It stands for SUNDIALS' MAGMA
// solver, and like that it factors the matrix in place.
#pragma once

#include "support/memory_space.hpp"

namespace kinetics {

// For a matrix from SUNMatrix_GpuSparseDense with blocks of n unknowns, on y's stream. Defined only
// in a build with CUDA vectors.
support::LinearSolver make_dense_lu(N_Vector y, int n);

}  // namespace kinetics
