// Turns the statements of #FAMILIES, such as "POx : O3 + NO2 + 2NO3", into counters.
#pragma once

#include <vector>

#include "chemistry/kpp/equations.hpp"

namespace sungpu::kinetics::kpp {

// Declares a counter for each family. A family whose name starts with P becomes a product of every
// equation that makes more of its members than it uses, with the difference as the yield. One whose
// name starts with L does so where the equation uses more than it makes.
void add_counters(const std::vector<FamilyStatement>& families, SpeciesTable& species,
                  SumReader& sums, std::vector<Equation>& equations);

}  // namespace sungpu::kinetics::kpp
