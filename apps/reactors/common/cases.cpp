#include "reactors/common/cases.hpp"

#include <algorithm>

#include "chemistry/mechanism.hpp"

namespace kinetics {

std::vector<double> Case::state() const {
  std::vector<double> result;
  result.reserve(mole_fractions.size() + 1);
  for (const double x : mole_fractions) {
    result.push_back(x * pressure / (kGasConstant * temperature));
  }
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

}  // namespace kinetics
