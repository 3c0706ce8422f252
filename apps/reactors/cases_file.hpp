// The files of the --cases mode.
#pragma once

#include <string>
#include <vector>

#include "reactors/cvode/ignition.hpp"
#include "support/csv.hpp"

namespace reactors {

// The table that the functions below take.
support::CsvTable open_cases(const std::string& path);

std::vector<kinetics::Case> read_cases(const support::CsvTable& table,
                                       const kinetics::Mechanism& mechanism);

// The input's four columns as they were written, but with decimal points, then the results; "nan"
// where there is none.
std::string results_csv(const support::CsvTable& table, const kinetics::Mechanism& mechanism,
                        const std::vector<kinetics::Outcome>& outcomes);

// The table's own ignition_delay and T_end, as outcomes.
std::vector<kinetics::Outcome> read_reference(const support::CsvTable& table);

struct Deviation {
  double delay = 0;        // relative; infinite if only one of the two ignites
  double temperature = 0;  // K
};

Deviation worst_deviation(const std::vector<kinetics::Outcome>& outcomes,
                          const std::vector<kinetics::Outcome>& reference);

}  // namespace reactors
