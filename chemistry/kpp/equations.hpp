// Reads one statement of #EQUATIONS, such as "<R1> NO2 + hv = NO + O : J(4)".
#pragma once

#include <string>

#include "chemistry/kpp/sums.hpp"

namespace sungpu::kinetics::kpp {

// The species have their indices in the SpeciesTable.
struct Equation {
  std::string text;
  std::string label;
  Amounts left;   // Each coefficient is a whole number, and none is negative.
  Amounts right;  // Families add their counters here.
};

Equation read_equation(const Statement& statement, SumReader& sums);

}  // namespace sungpu::kinetics::kpp
