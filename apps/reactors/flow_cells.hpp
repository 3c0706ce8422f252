// Makes cells like those of a reacting flow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "chemistry/model/model.hpp"

namespace sungpu::kinetics {

inline constexpr int kIgnitions = 16;

struct FlowCells {
  std::vector<double> states;
  // For each cell, the size in seconds of the integrator's step from which it was drawn.
  std::vector<double> step_sizes;
  std::vector<std::string> failures;  // the error message of each ignition that failed
};

// Returns the mechanism's heaviest alkane with seven to twenty carbon atoms. If there is none, it
// returns methane or, failing that, hydrogen.
std::string default_fuel(const Mechanism& mechanism);

// Imitates a reacting flow by drawing `count` states from all stages of 16 ignitions of the fuel in
// air, at 900 to 1800 K, 1 to 40 atm and equivalence ratios of 0.5 to 2. For each cell, one
// ignition and one of its integrator's time steps are picked at random. The cell's state is
// interpolated linearly at a random time within that step. The integrator takes most steps where
// the chemistry is hardest, so most cells come from those stages. An ignition that cannot be
// integrated is left out, and the function throws only if all ignitions fail.
FlowCells draw_cells(const Mechanism& mechanism, const Model& model, const std::string& fuel,
                     std::size_t count, std::uint64_t seed);

}  // namespace sungpu::kinetics
