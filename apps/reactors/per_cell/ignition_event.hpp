// The event by which the per-cell integrator finds an ignition.
#pragma once

#include <sungpu/integrator.h>

#include <cstdint>

#include "reactors/common/steepest_rise.hpp"

namespace sungpu::kinetics {

// A task of core/tasks/for_each.hpp, with an index for each item. It sets an item's result to its
// temperature minus its cell's threshold. The items are samples of accepted steps, so the task also
// shows them to each cell's SteepestRise.
struct IgnitionEvent {
  SUNGPU_HOST_DEVICE void operator()(std::int64_t index) const {
    const int item = static_cast<int>(index), items = SUNGpuWork_Items(&work);
    if (item >= items) return;
    const sunindextype cell = SUNGpuWork_Cell(&work, item);
    SUNGpuWork_Set(&work, item, 0, SUNGpuWork_State(&work, item, temperature) - thresholds[cell]);

    if (item > 0 && SUNGpuWork_Cell(&work, item - 1) == cell) return;
    SteepestRise rise = rises[cell];
    for (int k = item; k < items && SUNGpuWork_Cell(&work, k) == cell; ++k) {
      rise.observe(SUNGpuWork_Time(&work, k), SUNGpuWork_State(&work, k, temperature));
    }
    rises[cell] = rise;
  }

  SUNGpuWork work;
  int temperature;  // the index of that unknown
  const double* thresholds;
  SteepestRise* rises;
};

}  // namespace sungpu::kinetics
