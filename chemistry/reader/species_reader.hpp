// One entry of a species section.
#pragma once

#include "kinetics/mechanism.hpp"
#include "kinetics/reader/node.hpp"
#include "kinetics/reader/units.hpp"

namespace kinetics {

// Transport data and real-gas coefficients play no part in an ideal-gas reactor, and are ignored.
Species read_species(const Node& node, const Units& units);

}  // namespace kinetics
