// The matrix product of the CPU's fronts.
//
// The product does not call BLAS, because a library cannot choose which BLAS a program is linked
// with. Some builds of OpenBLAS corrupt concurrent calls, crash beyond their limit on threads, or
// hang when memory is short, and a build with 64-bit integers misreads the arguments.
#pragma once

#include <cstddef>

namespace sungpu::cpu {

// Describes C -= A B, where A is `rows` x `depth` and B is `depth` x `columns`. All three matrices
// are column-major, with the leading dimension `pitch`.
struct DenseProduct {
  int rows, columns, depth;
  const double *a, *b;
  double* c;
  std::ptrdiff_t pitch;
  bool upper_only;  // if true, only the C(i, j) with i <= j + diagonal are needed
  int diagonal;
};

// The workspace that each thread of subtract_product() needs, in doubles. It holds a copy of 192 x
// 256 entries of A, and 8 spare doubles so that the copy can be aligned.
inline constexpr std::size_t kProductWorkValues = 192 * 256 + 8;

// Computes the product on up to `threads` threads, and on fewer if it is small. The result is the
// same, bit for bit, for any number of threads.
void subtract_product(const DenseProduct& product, int threads, double* work);

}  // namespace sungpu::cpu
