// Shows a bar of the work done on standard error, if that is a terminal.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>

namespace support {

class ProgressLine {
 public:
  explicit ProgressLine(double total) : total_(total), shown_(isatty(STDERR_FILENO) != 0) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  // Several threads may call this at the same time.
  void advance(double work) {
    if (!shown_) return;
    const auto added = static_cast<std::int64_t>(100 * work / total_ * kTicksPerPercent);
    const std::int64_t before = ticks_.fetch_add(added);
    const auto percent = static_cast<int>((before + added) / kTicksPerPercent);
    if (percent > before / kTicksPerPercent) {
      const int shown = std::min(percent, 100);
      std::fprintf(stderr, "\rintegrating %3d%% [%-25.*s]", shown, shown / 4,
                   "#########################");
    }
  }

 private:
  static constexpr std::int64_t kTicksPerPercent = 1'000'000'000;

  double total_;
  bool shown_;
  std::atomic<std::int64_t> ticks_{0};
};

}  // namespace support
