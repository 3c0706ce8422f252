// Reads a species' thermodynamic model.
#pragma once

#include <vector>

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/node.hpp"
#include "chemistry/reader/units.hpp"

namespace sungpu::kinetics {

// Reads the `thermo` field of a species. Every model is a special case of NASA's polynomials of
// nine coefficients, and is converted to that form without approximation.
std::vector<ThermoRange> read_thermo(const Node& node, const Units& units);

}  // namespace sungpu::kinetics
