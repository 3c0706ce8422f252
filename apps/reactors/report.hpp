// Prints the statistics of a run, and plots its ignitions.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "reactors/cvode/ignition.hpp"

namespace reactors {

// `precision` is the one that was asked for.
void print_statistics(const kinetics::Statistics& statistics, SUNGpuCholPrecision precision,
                      std::size_t cells, double seconds);

// Returns an SVG plot of temperature over time, with a ring at each reference delay; `reference`
// may be empty.
std::string ignition_plot(const std::string& phase, const std::vector<kinetics::Case>& cases,
                          const std::vector<kinetics::Outcome>& outcomes,
                          const std::vector<kinetics::Outcome>& reference);

}  // namespace reactors
