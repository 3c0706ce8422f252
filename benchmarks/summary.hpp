// The benchmark's findings at a glance: a line for each batch, and a chart.
#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace bench {

// Prints a line for each batch. It compares our time for one Setup and seven Solves with the
// fastest other library's. It also compares Setup and Solve with the least times that the memory's
// bandwidth allows.
void print_summary(const std::vector<Result>& results);

// Returns an SVG chart of the time for one Setup and seven Solves, against the block size. It shows
// each problem's largest batch, and only results from the same memory space as the first result.
std::string cycle_chart(const std::vector<Result>& results);

}  // namespace bench
