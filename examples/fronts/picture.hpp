// The concentration of X in the cube's middle plane, as SVG.
#pragma once

#include <string>
#include <vector>

#include "fronts/chemistry.hpp"

namespace fronts {

// Draws one panel for each state. The states must be evenly spaced in time, from 0 to `end_time`.
std::string picture(Lattice lattice, const std::vector<std::vector<double>>& states,
                    double end_time);

}  // namespace fronts
