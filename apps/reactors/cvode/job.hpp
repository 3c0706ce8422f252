// Cuts many cells into batches, and runs the batches in parallel.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "reactors/cvode/batch.hpp"

namespace sungpu::kinetics {

// The most batches that run on the GPU at once. Each of them has its own CUDA stream and host
// thread.
inline constexpr int kStreams = 8;

struct Schedule {
  std::vector<std::size_t> ends;  // where each batch ends; the first starts at cell 0
  int at_once;                    // how many batches run at the same time
};

// The range of cells in one batch, and how that batch shares the CPU or GPU with other batches.
struct Share {
  std::size_t size() const { return end - first; }

  std::size_t first, end;
  Turn turn;
};

// Calls `body` for each batch, on schedule.at_once threads, and returns the sum of the statistics.
// The batches start in order. If `body` throws, no further batch starts, and the first exception is
// rethrown.
Statistics for_each_batch(const Schedule& schedule,
                          const std::function<Statistics(const Share&)>& body);

// Cuts the range from 0 to `count` into nearly equal parts of at most `most`, and returns the end
// of each part.
std::vector<std::size_t> even_ends(std::size_t count, std::size_t most);

// Returns how many batches can run at once: one for each thread of the CPU, or one for each stream
// of the GPU.
int most_at_once(MemorySpace space);

// Returns how many cells the GPU may hold at a time, within a fixed budget of memory.
std::size_t cells_that_fit(const Chemistry& chemistry, const Settings& settings);

// Schedules the batches with these ends, running as many at once as the threads and the memory
// allow.
Schedule schedule(const Chemistry& chemistry, const Settings& settings,
                  std::vector<std::size_t> ends);

// Returns the most cells in a batch. That is settings.batch_size if it is positive. Otherwise it is
// `on_host` for the CPU. For the GPU it is `on_device`, or fewer if that many cells do not fit in
// memory.
std::size_t batch_size(const Chemistry& chemistry, const Settings& settings, std::size_t on_host,
                       std::size_t on_device);

}  // namespace sungpu::kinetics
