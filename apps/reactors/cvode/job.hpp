// Many cells, cut into batches.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "reactors/cvode/batch.hpp"

namespace kinetics {

// Told how many cells' worth of work has just been done, from any thread.
using Progress = std::function<void(double cells)>;

// The most batches that share the GPU, each with a stream and a host thread.
inline constexpr int kStreams = 8;

struct Schedule {
  std::vector<std::size_t> ends;  // of the batches, which follow each other from cell 0
  int at_once;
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

// Cuts 0..count into runs of at most `most`, and of like size.
std::vector<std::size_t> even_ends(std::size_t count, std::size_t most);

// A batch for every thread of the CPU, or for every stream of the GPU.
int most_at_once(sungpu::MemorySpace space);

// How many cells the GPU may hold at a time.
std::size_t cells_that_fit(const Chemistry& chemistry, const Settings& settings);

// As many of these batches at once as their place has threads and memory for.
Schedule schedule(const Chemistry& chemistry, const Settings& settings,
                  std::vector<std::size_t> ends);

// The settings' batch size or, if they leave it open, the place's default as far as it fits.
std::size_t batch_size(const Chemistry& chemistry, const Settings& settings, std::size_t on_host,
                       std::size_t on_device);

}  // namespace kinetics
