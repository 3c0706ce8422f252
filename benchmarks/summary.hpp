// The benchmark's findings at a glance: a line for each batch, and a chart.
#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace bench {

// Prints how each cycle compares with the fastest peer's, and how Setup and Solve compare with
// their floors.
void print_summary(const std::vector<Result>& results);

// Returns an SVG chart of the cycle's time against the block size. It shows each problem's largest
// batch, in the memory space of the first result.
std::string cycle_chart(const std::vector<Result>& results);

}  // namespace bench
