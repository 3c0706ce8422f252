// Weights for the residual of a Newton matrix whose equations are in unknown units, as IDA's are.
//
// CVODE's matrix is I - gamma J. Its inverse does not amplify vectors, so the error of a solution
// is at most about as large as the residual. IDA's matrix is dF/dy + cj dF/dy', which has no such
// bound. To bound the error there, the residual must be divided by the factor by which the matrix
// scales its most slowly decaying mode. In transport problems that mode is nearly constant in
// space, so the sum of a row estimates the factor. This divisor is capped at 1, the value that IDA
// assumes when there is no preconditioner. It is also kept above the level of the row's rounding
// errors.
#pragma once

#include <cmath>

#include "factors/row_kernels.hpp"

namespace sungpu::krylov {

struct WeighResiduals {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    double sum = 0, diagonal = 0, largest = 0;
    row.for_each_entry(a, [&](int j, double value) {
      sum += value;
      if (j == row.i) diagonal = std::fabs(value);
      largest = std::fmax(largest, std::fabs(value));
    });
    const double least = 0x1p-40 * (diagonal > 0 ? diagonal : largest);
    const double divisor = std::fmax(std::fmin(std::fabs(sum), 1.0), least);
    factors[row.index()] = divisor > 0 ? 1 / divisor : 1;
  }

  MatrixView a;
  double* factors;  // by which to multiply the unknowns' weights
};

}  // namespace sungpu::krylov
