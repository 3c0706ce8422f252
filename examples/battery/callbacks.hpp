// The three functions that the per-cell integrator calls, for each back end.
#pragma once

#include <sungpu/integrator.h>

#include "battery/model.hpp"

namespace battery {

// The callbacks' user data. The arrays lie where the integrator works.
struct CallbackData {
  const Model* model;
  const double* currents;      // one for each cell
  const sunindextype* rowptr;  // the model's
};

struct Callbacks {
  SUNGpuCellsFn rates, jacobian;
  SUNGpuCellsFn margin;  // the voltage above the cut-off
};

Callbacks cpu_callbacks();
Callbacks cuda_callbacks();  // defined only if SUPPORT_HAVE_DEVICE

}  // namespace battery
