// What the user of the C interface has set. Every value has been checked by its setter.
#pragma once

#include <sungpu/integrator.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace sungpu::kinetics {

struct AdvanceSettings {
  SUNGpuMethod method = SUNGPU_BDF;
  double rtol = 1e-6;
  std::vector<double> atol;  // for each species, or empty for each cell's default
  std::optional<int> max_steps;
  double min_temperature = 0;

  SUNGpuProgressFn progress = nullptr;
  void* progress_data = nullptr;
};

}  // namespace sungpu::kinetics
