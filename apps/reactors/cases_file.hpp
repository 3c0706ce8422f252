// Reads the input and formats the output of the --cases mode.
#pragma once

#include <string>
#include <vector>

#include "chemistry/mechanism.hpp"
#include "reactors/common/cases.hpp"
#include "support/csv.hpp"

namespace reactors {

// Reads a cases file into the table that the functions below take.
support::CsvTable open_cases(const std::string& path);

std::vector<kinetics::Case> read_cases(const support::CsvTable& table,
                                       const kinetics::Mechanism& mechanism);

// Returns the text of the output file. Each row repeats the input's T0, P0, X0 and t_end as they
// were written, except that decimal commas become points. The results follow, with "nan" for a
// missing one.
std::string results_csv(const support::CsvTable& table, const kinetics::Mechanism& mechanism,
                        const std::vector<kinetics::Outcome>& outcomes);

// Returns the table's ignition_delay and T_end columns as outcomes.
std::vector<kinetics::Outcome> read_reference(const support::CsvTable& table);

struct Deviation {
  double delay = 0;        // relative; infinite if only the result or only the reference ignites
  double temperature = 0;  // K
};

Deviation worst_deviation(const std::vector<kinetics::Outcome>& outcomes,
                          const std::vector<kinetics::Outcome>& reference);

}  // namespace reactors
