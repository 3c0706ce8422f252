// Reads the input and formats the output of the --states mode. The columns are those that Cantera's
// SolutionArray saves, or the concentrations that the --cells mode writes.
#pragma once

#include <string>
#include <vector>

#include "chemistry/mechanism.hpp"
#include "support/csv.hpp"

namespace reactors {

struct States {
  std::vector<double> temperature;     // K
  std::vector<double> pressure;        // Pa
  std::vector<double> mass_fractions;  // cell after cell, in the mechanism's order
};

// Reads a states file into the table that the functions below take. Each row is one cell.
support::CsvTable open_states(const std::string& path, const kinetics::Mechanism& mechanism);

// Returns at least one cell. Each cell's fractions add up to 1, but some may be slightly negative.
// An unknown species or an impossible state causes an exception that names the file and the line.
States read_states(const support::CsvTable& table, const kinetics::Mechanism& mechanism);

// Returns the text of the output file for a table that read_states() has accepted. The states are
// written as the same quantities as in the input, but for every species. The user's other columns
// are copied. `status` holds "ok" or a cause in words for each cell.
std::string states_csv(const support::CsvTable& table, const kinetics::Mechanism& mechanism,
                       const States& advanced, const std::vector<std::string>& status,
                       const std::vector<int>& evaluations);

}  // namespace reactors
