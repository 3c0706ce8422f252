// What a CFD code asks of its chemistry: to advance every cell of the flow by one short step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reactors/cvode/job.hpp"

namespace kinetics {

inline constexpr int kIgnitions = 16;

struct FlowCells {
  std::vector<double> states;
  std::vector<double> step_sizes;     // that the integrator took at each state, alone; in seconds
  std::vector<std::string> failures;  // the cause for each ignition that gave no cells
};

// The heaviest alkane of seven or more carbon atoms, else methane, else hydrogen.
std::string default_fuel(const Mechanism& mechanism);

// Stands in for a reacting flow: states from all stages of 16 ignitions of the fuel in air, at 900
// to 1800 K, 1 to 40 atm and equivalence ratios of 0.5 to 2. A cell is a random point within a
// random step of the integrator, so cells are densest where the chemistry is hardest. An ignition
// that cannot be integrated is left out; it is an error only if all are.
FlowCells draw_cells(const Mechanism& mechanism, const Model& model, const std::string& fuel,
                     std::size_t count, std::uint64_t seed);

// `states` keeps its order, however the cells are grouped.
Statistics advance(
    const Chemistry& chemistry, const Settings& settings, std::vector<double>& states,
    double duration, const Progress& progress = [](double) {});

}  // namespace kinetics
