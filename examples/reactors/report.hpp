// What the program shows of a run.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "kinetics/integration/ignition.hpp"

namespace reactors {

// A percentage on standard error, if that is a terminal. Threads may advance it at once.
class ProgressLine {
 public:
  explicit ProgressLine(std::size_t cells);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  kinetics::Progress callback();

 private:
  static constexpr std::int64_t kTicksPerPercent = 1'000'000'000;

  double ticks_per_cell_;
  bool shown_;
  std::atomic<std::int64_t> ticks_{0};
};

void print_statistics(const kinetics::Statistics& statistics, std::size_t cells, double seconds);

// Temperature over time, with a ring at each reference delay; `reference` may be empty.
std::string ignition_plot(const std::string& phase, const std::vector<kinetics::Case>& cases,
                          const std::vector<kinetics::Outcome>& outcomes,
                          const std::vector<kinetics::Outcome>& reference);

}  // namespace reactors
