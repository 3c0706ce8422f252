// Computes the ignition delays of many independent reactors with CVODE.
#pragma once

#include <vector>

#include "reactors/cvode/job.hpp"

namespace sungpu::kinetics {

// Does the work of Integrator::ignite().
Ignitions ignite_in_batches(const Chemistry& chemistry, const Settings& settings,
                            const std::vector<Case>& cases, int curve_samples,
                            const Progress& progress);

}  // namespace sungpu::kinetics
