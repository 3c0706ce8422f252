// Reads one entry of a species section.
#pragma once

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/elements.hpp"
#include "chemistry/reader/node.hpp"
#include "chemistry/reader/units.hpp"

namespace sungpu::kinetics {

// Reads a species' name, elements, molar mass and thermodynamic fits. Transport data and real-gas
// coefficients play no part in an ideal-gas reactor, and are ignored.
Species read_species(const Node& node, const Units& units, const Elements& elements);

}  // namespace sungpu::kinetics
