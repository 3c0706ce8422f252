// Decides which cells of a flow share a batch. All cells of a batch take as many time steps as its
// hardest cell needs, so cells that need similar numbers of steps belong together.
#pragma once

#include <cstddef>
#include <vector>

#include "reactors/cvode/job.hpp"

namespace sungpu::kinetics {

struct Grouping {
  std::vector<std::size_t> order;  // the cells' indices, which the schedule cuts into batches
  Schedule schedule;
};

// Groups the cells for advancing these states by `duration`. The batches depend only on the input,
// so results are reproducible.
Grouping group_cells(const Chemistry& chemistry, const Settings& settings,
                     const std::vector<double>& states, double duration);

}  // namespace sungpu::kinetics
