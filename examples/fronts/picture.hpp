// The concentration of X in the cube's middle plane, as SVG.
#pragma once

#include <string>
#include <vector>

#include "fronts/chemistry.hpp"

namespace fronts {

// One panel for each state; they are evenly spaced in time, from 0 to `end_time`.
std::string picture(Lattice lattice, const std::vector<std::vector<double>>& states,
                    double end_time);

}  // namespace fronts
