// Times products, triangular solves and preconditioned iterations on one large matrix.
#pragma once

#include <vector>

#include "comparison.hpp"

namespace bench {

// Times the product in CSR, and also in DIA if the entries lie on few diagonals. The peer of both
// is a CSR product: cuSPARSE's on the GPU, and SUNDIALS' own on the CPU.
std::vector<Comparison> compare_products(const LargeMatrix& a, const Testbed& testbed);

// Times solves with the lower triangle, by the method that the library chooses and, if
// `every_method` is set, by each method in turn. The peer is cuSPARSE's SpSV on the GPU, and a
// plain loop on the CPU. If the triangle cannot be solved with, a note is printed instead.
std::vector<Comparison> compare_triangles(const LargeMatrix& a, const Testbed& testbed,
                                          bool every_method);

// Times a Setup and a solve by BiCGStab with each preconditioner. The peer is BiCGStab without a
// preconditioner. If a run breaks down or does not converge, a note is printed instead.
std::vector<Comparison> compare_preconditioners(const LargeMatrix& a, const Testbed& testbed);

// These two functions are defined only in a build with CUDA vectors. The product's time is that of
// the fastest of cuSPARSE's algorithms for CSR, each after preprocessing.
Timing time_cusparse_product(const LargeMatrix& a, const std::vector<double>& x, int calls);
Timing time_cusparse_triangle(const LargeMatrix& lower, const std::vector<double>& b);

}  // namespace bench
