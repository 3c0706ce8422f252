// Times the product y = A x for one large matrix.
#pragma once

#include <vector>

#include "comparison.hpp"

namespace bench {

// Times the product in CSR, and also in DIA if the entries lie on few diagonals. The peer of both
// is a CSR product: cuSPARSE's on the GPU, and SUNDIALS' own on the CPU.
std::vector<Comparison> compare_products(const LargeMatrix& a, const Testbed& testbed);

// Returns the time of the fastest of cuSPARSE's algorithms for CSR, each after preprocessing. This
// function is defined only in a build with CUDA vectors.
Timing time_cusparse_product(const LargeMatrix& a, const std::vector<double>& x, int calls);

}  // namespace bench
