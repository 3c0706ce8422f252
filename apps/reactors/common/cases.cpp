#include "reactors/common/cases.hpp"

#include <algorithm>

#include "chemistry/mechanism.hpp"

namespace sungpu::kinetics {

std::vector<double> Case::state(const Sizes& size) const {
  std::vector<double> result;
  result.reserve(size.unknowns());
  for (const double x : mole_fractions) {
    result.push_back(x * pressure / (kGasConstant * temperature));
  }
  if (size.expands()) result.push_back(1);
  result.push_back(temperature);
  return result;
}

Case artificial_case(int species) {
  return {1000, 1000, std::vector<double>(species, 1.0 / species), 1e-12};
}

bool Ignitions::cut_short() const {
  return std::any_of(outcomes.begin(), outcomes.end(),
                     [](const Outcome& o) { return o.abandoned; });
}

}  // namespace sungpu::kinetics
