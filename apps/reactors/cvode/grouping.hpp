// Which cells of a flow share a batch. A batch takes the steps of its hardest cell, so like cells
// belong together.
#pragma once

#include <cstddef>
#include <vector>

#include "reactors/cvode/job.hpp"

namespace kinetics {

struct Grouping {
  std::vector<std::size_t> order;  // of the cells; the schedule cuts this into batches
  Schedule schedule;
};

// For advancing these states by `duration`. The batches depend on the input alone.
Grouping group_cells(const Chemistry& chemistry, const Settings& settings,
                     const std::vector<double>& states, double duration);

}  // namespace kinetics
