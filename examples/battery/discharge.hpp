// Constant-current discharges of a batch of cells in one IDA.
#pragma once

#include <vector>

#include "support/chart.hpp"
#include "support/memory_space.hpp"

namespace battery {

struct Discharge {
  double end_time = 0;                          // s, at the cut-off
  std::vector<support::Chart::Point> voltages;  // over time, up to the cut-off
};

enum class Solver { gpuchol, sundials_dense };

// When a cell reaches its cut-off, its current is switched off. That is a discontinuity, so IDA
// restarts there from consistent values, and the other cells go on. The dense solver works only on
// the host.
std::vector<Discharge> discharge(sungpu::MemorySpace space, Solver solver,
                                 const std::vector<double>& currents);

}  // namespace battery
