// The arguments of the kernels for y = alpha A x + beta y, and the small functions that those
// kernels share.
#pragma once

#include <cmath>

#include "core/portability.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

struct Scalars {
  // Sets *y = alpha sum + beta *y, where `sum` is the product of one row with x. If beta is 0, *y
  // is not read.
  SUNGPU_HOST_DEVICE void store(double sum, double* y) const {
#ifdef __CUDA_ARCH__
    // The fma is explicit because the compiler could otherwise fuse either of the two
    // multiplications with the addition. Different kernels might then round differently.
    *y = beta == 0 ? alpha * sum : fma(beta, *y, alpha * sum);
#else
    *y = beta == 0 ? alpha * sum : alpha * sum + beta * *y;
#endif
  }

  double alpha = 1, beta = 0;
};

// The vectors that are multiplied in one pass over the matrix. Each y must differ from every other
// y, and from every x.
struct Operands {
  static constexpr int kMost = 4;

  struct Pair {
    const double* x;
    double* y;
  };

  const Pair* begin() const { return pairs; }
  const Pair* end() const { return pairs + count; }

  Scalars scalars;
  int count = 0;
  Pair pairs[kMost] = {};  // NOLINT(modernize-avoid-c-arrays): std::array is not for the device
};

// Returns a.implicit_diagonal * x[row] if the pattern does not store the row's diagonal entry, and
// otherwise 0. `x_row` points to x[row], and is read only in the first case.
SUNGPU_HOST_DEVICE inline double implicit_term(const MatrixView& a, int row, const double* x_row) {
  const bool implicit = a.implicit_diagonal != 0 && !a.pattern.stored(a.pattern.diagonal[row]);
  return implicit ? a.implicit_diagonal * *x_row : 0;
}

}  // namespace sungpu
