// Many cells, cut into batches.
#pragma once

#include <cstddef>
#include <functional>

#include "kinetics/integration/batch.hpp"

namespace kinetics {

// Told how many cells' worth of work has just been done, from any thread.
using Progress = std::function<void(double cells)>;

// Runs body(first, end) over 0..count in runs of at most `most` and of like size: one after the
// other on the GPU, and on all threads of the CPU. Rethrows the first exception.
Statistics for_each_batch(support::Place place, std::size_t count, std::size_t most,
                          const std::function<Statistics(std::size_t, std::size_t)>& body);

// The settings' batch size or, if they leave it open, the place's default within a memory budget.
std::size_t batch_size(const Chemistry& chemistry, const Settings& settings, std::size_t on_host,
                       std::size_t on_device);

}  // namespace kinetics
