// Evaluates the rates of the per-cell integrator's items on the CPU, with a SIMD lane for each.
#pragma once

#include "chemistry/model/cells.hpp"
#include "chemistry/model/model.hpp"

namespace kinetics {

// Returns how many lanes this processor offers: 8 with AVX-512, 4 with AVX2, and otherwise 1.
int widest_lanes();

// `width` is 4 or 8, and at most widest_lanes(). Only a thread's first call allocates memory.
void rates_by_lanes(const ModelView& model, const WorkList& items, int width);

}  // namespace kinetics
