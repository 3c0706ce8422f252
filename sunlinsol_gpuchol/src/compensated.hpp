// Residuals as if in twice the working precision (Ogita, Rump and Oishi, 2005). With them,
// refinement shrinks the forward error too, and not only the backward one.
#pragma once

#include <cmath>

#include "runtime/portability.hpp"

namespace sungpu {

class CompensatedSum {
 public:
  SUNGPU_HOST_DEVICE explicit CompensatedSum(double start) : sum_(start) {}

  SUNGPU_HOST_DEVICE void subtract(double a, double x) {
    // A plain product could be contracted into the sum that follows.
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

// A fixed vector with no structure: of either sign, and from 1/2 to 1 in size.
SUNGPU_HOST_DEVICE inline double probe_value(int i) {
  unsigned bits = (i + 1U) * 0x9e3779b9U;
  bits = (bits ^ bits >> 15) * 0x85ebca6bU;
  bits ^= bits >> 13;
  const double size = 0.5 + bits * 0x1p-33;
  return bits % 2 == 0 ? size : -size;
}

}  // namespace sungpu
