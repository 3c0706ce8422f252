// Constant-current discharges of a batch of cells in one IDA.
#pragma once

#include <vector>

#include "support/chart.hpp"
#include "support/memory_space.hpp"

namespace battery {

struct Discharge {
  double end_time = 0;                          // s; when the voltage fell to the cut-off
  std::vector<support::Chart::Point> voltages;  // over time, up to the cut-off
};

enum class Solver { gpuchol, sundials_dense };

// Discharges one cell at each of the currents. When a cell's voltage falls to the cut-off, its
// current is switched off. That is a discontinuity, so IDA restarts there from consistent values,
// and the other cells go on. Solver::sundials_dense works only on the host.
std::vector<Discharge> discharge(sungpu::MemorySpace space, Solver solver,
                                 const std::vector<double>& currents);

}  // namespace battery
