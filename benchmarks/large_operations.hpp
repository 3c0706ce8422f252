// Times products, triangular solves and preconditioned iterations on one large matrix.
#pragma once

#include <vector>

#include "comparison.hpp"

namespace bench {

// Times the product with the matrix in CSR format, and also in DIA format if the entries lie on few
// diagonals. Either time is compared with another library's CSR product: cuSPARSE's on the GPU, and
// SUNDIALS' own on the CPU.
std::vector<Comparison> compare_products(const LargeMatrix& a, const Testbed& testbed);

// Times solves with the matrix's lower triangle, by the method that the library chooses. If
// `every_method` is set, it also times each method in turn. The times are compared with cuSPARSE's
// SpSV on the GPU, and with a plain loop on the CPU. If the triangle has a zero on its diagonal, or
// a value that is not finite, the function prints a note and returns no comparison.
std::vector<Comparison> compare_triangles(const LargeMatrix& a, const Testbed& testbed,
                                          bool every_method);

// Times a Setup and a solve by BiCGStab with each preconditioner, and compares them with BiCGStab
// without a preconditioner. If a run breaks down or does not converge, it prints a note in place of
// that result.
std::vector<Comparison> compare_preconditioners(const LargeMatrix& a, const Testbed& testbed);

// These two functions are defined only in a build with CUDA vectors. time_cusparse_product tries
// each of cuSPARSE's algorithms for CSR, after preprocessing, and returns the fastest.
Timing time_cusparse_product(const LargeMatrix& a, const std::vector<double>& x, int calls);
Timing time_cusparse_triangle(const LargeMatrix& lower, const std::vector<double>& b);

}  // namespace bench
