// Computes residuals as if in twice the working precision (Ogita, Rump and Oishi, 2005). With such
// residuals, refinement shrinks the forward error too, and not only the backward one.
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace sungpu {

class CompensatedSum {
 public:
  SUNGPU_HOST_DEVICE explicit CompensatedSum(double start) : sum_(start) {}

  SUNGPU_HOST_DEVICE void subtract(double a, double x) {
    // An explicit fma stops the compiler from fusing this product with the sum that follows, which
    // would spoil the error term.
    const double product = std::fma(-a, x, 0.0);
    const double sum = sum_ + product;
    const double taken = sum - sum_;
    error_ += std::fma(-a, x, -product) + ((sum_ - (sum - taken)) + (product - taken));
    sum_ = sum;
  }

  SUNGPU_HOST_DEVICE double value() const { return sum_ + error_; }

 private:
  double sum_;
  double error_ = 0;
};

}  // namespace sungpu
