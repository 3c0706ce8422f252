// Applies the rules of chemistry/model/tolerances.hpp to all cells of a job, on the host.
#pragma once

#include <vector>

#include "chemistry/model/model.hpp"
#include "chemistry/model/tolerances.hpp"

namespace sungpu::kinetics {

// Returns the absolute tolerance of each cell of a flow that is advanced by `duration`.
std::vector<double> flow_tolerances(const Model& model, const std::vector<double>& states,
                                    double duration);

// Returns that of each reactor that may ignite from no radicals within its own duration.
std::vector<double> ignition_tolerances(const Model& model, const std::vector<double>& states,
                                        const std::vector<double>& durations);

std::vector<double> trace_concentrations(const Model& model, const std::vector<double>& states,
                                         const std::vector<double>& absolute_tolerances);

}  // namespace sungpu::kinetics
