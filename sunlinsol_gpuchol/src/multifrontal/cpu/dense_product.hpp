// The matrix product of the CPU's fronts.
//
// It is our own, because a library cannot choose the BLAS that a program is linked with. Some
// builds of OpenBLAS corrupt concurrent calls, crash beyond their limit on threads, or hang when
// memory is short, and one with 64-bit integers misreads its arguments.
#pragma once

#include <cstddef>

namespace sungpu::cpu {

// C -= A B, with A rows x depth and B depth x columns. All three are column-major with one pitch.
struct DenseProduct {
  int rows, columns, depth;
  const double *a, *b;
  double* c;
  std::ptrdiff_t pitch;
  bool upper_only;  // if so, only C(i, j) with i <= j + diagonal matters
  int diagonal;
};

// The work space of each thread, in doubles.
inline constexpr std::size_t kProductWorkValues = 192 * 256 + 8;

// It uses as many of the threads as the product deserves. Its bits do not depend on their number.
void subtract_product(const DenseProduct& product, int threads, double* work);

}  // namespace sungpu::cpu
