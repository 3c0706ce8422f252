// Cuts many cells into batches, and runs the batches in parallel.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "reactors/cvode/batch.hpp"

namespace kinetics {

// A callback that is told how many cells' worth of work has just been done. Any thread may call it.
using Progress = std::function<void(double cells)>;

// The most batches that share the GPU, each with a stream and a host thread.
inline constexpr int kStreams = 8;

struct Schedule {
  std::vector<std::size_t> ends;  // where each batch ends; the first starts at cell 0
  int at_once;                    // how many batches run at the same time
};

// The cells of one batch, and its turn in the schedule.
struct Share {
  std::size_t size() const { return end - first; }

  std::size_t first, end;
  Turn turn;
};

// Runs the batches on as many threads as the schedule says, starting them in order. Rethrows the
// first exception.
Statistics for_each_batch(const Schedule& schedule,
                          const std::function<Statistics(const Share&)>& body);

// Cuts the range from 0 to `count` into nearly equal parts of at most `most`, and returns the end
// of each part.
std::vector<std::size_t> even_ends(std::size_t count, std::size_t most);

// Returns how many batches can run at once: one for each thread of the CPU, or one for each stream
// of the GPU.
int most_at_once(sungpu::MemorySpace space);

// Returns how many cells the GPU may hold at a time, within a fixed budget of memory.
std::size_t cells_that_fit(const Chemistry& chemistry, const Settings& settings);

// Schedules the batches with these ends, running as many at once as the threads and the memory
// allow.
Schedule schedule(const Chemistry& chemistry, const Settings& settings,
                  std::vector<std::size_t> ends);

// Returns the batch size of the settings. If they give none, it returns `on_host` for the CPU, and
// `on_device` or as many cells as fit for the GPU.
std::size_t batch_size(const Chemistry& chemistry, const Settings& settings, std::size_t on_host,
                       std::size_t on_device);

}  // namespace kinetics
