// y = A x for one large matrix.
#pragma once

#include <vector>

#include "comparison.hpp"

namespace bench {

// As CSR, and as DIA too if the matrix lies on few diagonals. The peer of both is a CSR product:
// cuSPARSE's on the GPU, and SUNDIALS' own on the CPU.
std::vector<Comparison> compare_products(const LargeMatrix& a, const Arena& arena);

// The fastest of its algorithms for CSR, each preprocessed. Defined only with CUDA vectors.
Timing time_cusparse_product(const LargeMatrix& a, const std::vector<double>& x, int calls);

}  // namespace bench
