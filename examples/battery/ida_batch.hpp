// Constant-current discharges of a batch of single-particle cells in one IDA, with a block of
// SUNMatrix_GpuSparse for each cell.
#pragma once

#include <vector>

#include "support/chart.hpp"
#include "support/memory_space.hpp"

namespace battery {

// A cell's voltage over time. The last point is its cut-off.
using Curve = std::vector<support::Chart::Point>;

// Discharges one cell at each of the currents. When a cell's voltage falls to the cut-off, its
// current is switched off. That is a discontinuity, so IDA restarts there from consistent values,
// and the other cells go on.
std::vector<Curve> discharge_in_one_ida(sungpu::MemorySpace space,
                                        const std::vector<double>& currents);

}  // namespace battery
