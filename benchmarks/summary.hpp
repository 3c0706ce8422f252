// The benchmark's findings at a glance: a line for each batch, and a chart.
#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace bench {

// Each cycle against the fastest peer's, and Setup and Solve against their floors.
void print_summary(const std::vector<Result>& results);

// The cycle over the block size, for each problem's largest batch in the first result's place.
std::string cycle_chart(const std::vector<Result>& results);

}  // namespace bench
