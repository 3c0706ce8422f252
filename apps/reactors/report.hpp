// Prints the statistics of a run, and plots its ignitions.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <cstddef>
#include <string>
#include <vector>

#include "reactors/common/cases.hpp"

namespace reactors {

// Prints the speed, the counts and the times of a run. `precision` is the precision of the factors
// that the user requested, which the solver may not always have used.
void print_statistics(const kinetics::Statistics& statistics, SUNGpuCholPrecision precision,
                      std::size_t cells, double seconds);

// Returns an SVG plot of each case's temperature over time. A ring marks each ignition delay in
// `reference`, which may be empty.
std::string ignition_plot(const std::string& phase, bool constant_pressure,
                          const std::vector<kinetics::Case>& cases,
                          const std::vector<kinetics::Outcome>& outcomes,
                          const std::vector<kinetics::Outcome>& reference);

}  // namespace reactors
