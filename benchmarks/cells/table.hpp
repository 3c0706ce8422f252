// Prints the measurements of one flow step, and compares each method with CVODE.
#pragma once

#include <string>
#include <vector>

#include "flow_step.hpp"

namespace bench {

void print_heading();
void print_row(const std::string& integrator, const Measurement& row);

// Compares a run at the default tolerances with CVODE's two ways of doing the same.
// `sample_evaluations` is the method's count for the cells that `alone` has integrated.
void print_ratios(const std::string& integrator, const Measurement& row, double sample_evaluations,
                  const Measurement& alone, const Measurement& batches);

// Names the loosest of a method's runs that is as accurate as `batches`, in the 99th percentile
// and then in the median, and compares their speeds.
void print_equal_error(const std::string& integrator, const std::vector<Measurement>& rows,
                       const Measurement& batches);

}  // namespace bench
