#include "mtxsolve/backward_error.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace mtxsolve {

double backward_error(const Triplets& a, const std::vector<double>& x,
                      const std::vector<double>& b) {
  if (!std::all_of(x.begin(), x.end(), [](double value) { return std::isfinite(value); })) {
    throw std::runtime_error("the solution is too large for double precision");
  }
  // The product of two doubles neither overflows nor underflows in a long double.
  std::vector<long double> residuals(b.begin(), b.end());
  std::vector<long double> sizes(b.size());
  for (const Entry& entry : a.entries) {
    const long double term = static_cast<long double>(entry.value) * x[entry.column];
    residuals[entry.row] -= term;
    sizes[entry.row] += std::abs(term);
  }
  long double error = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    if (residuals[i] == 0) continue;
    error = std::max(error, std::abs(residuals[i]) / (sizes[i] + std::abs(b[i])));
  }
  return static_cast<double>(error);
}

}  // namespace mtxsolve
