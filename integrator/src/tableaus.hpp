// The coefficients of the Rosenbrock methods.
#pragma once

#include <sungpu/integrator.h>

#include <sungpu/cell/problem.hpp>

namespace sungpu::integrator {

// Returns a tableau without stages for BDF.
cell::Tableau tableau_of(SUNGpuMethod method);

}  // namespace sungpu::integrator
