// Robertson's problem, with three rate constants for each system.
#pragma once

#include <sungpu/integrator.h>

#include <cstdint>
#include <functional>

#include "core/portability.hpp"

namespace bench {

struct RobertsonRates {
  SUNGPU_HOST_DEVICE void operator()(sunindextype system, double /*t*/, const double* y,
                                     double* dydt) const {
    const double* k = constants + 3 * std::int64_t{system};
    const double net = k[0] * y[0] - k[2] * y[1] * y[2], fast = k[1] * y[1] * y[1];
    dydt[0] = -net;
    dydt[1] = net - fast;
    dydt[2] = fast;
  }

  const double* constants;
};

struct RobertsonJacobian {
  SUNGPU_HOST_DEVICE void operator()(sunindextype system, double /*t*/, const double* y,
                                     double* dfdy) const {
    const double* k = constants + 3 * std::int64_t{system};
    dfdy[0] = -k[0];
    dfdy[1] = k[2] * y[2];
    dfdy[2] = k[2] * y[1];
    dfdy[7] = 2 * k[1] * y[1];
    for (int j = 0; j < 3; ++j) dfdy[3 + j] = -dfdy[j] - dfdy[6 + j];
  }

  const double* constants;
};

// Creates an integrator on the GPU for constants that lie there, and passes it to `use`.
void with_gpu_integrator(const double* constants, SUNContext context,
                         const std::function<void(SUNGpuIntegrator)>& use);

}  // namespace bench
