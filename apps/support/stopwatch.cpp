#include "support/stopwatch.hpp"

#include <vector>

#if SUPPORT_HAVE_DEVICE
#include "core/cuda/calls.hpp"
#endif

namespace support {
namespace {

class HostStopwatch final : public Stopwatch {
 public:
  void start() override { start_ = std::chrono::steady_clock::now(); }
  void stop() override { total_ += seconds_since(start_); }
  double seconds() override { return total_; }

 private:
  std::chrono::steady_clock::time_point start_;
  double total_ = 0;
};

#if SUPPORT_HAVE_DEVICE
class DeviceStopwatch final : public Stopwatch {
 public:
  explicit DeviceStopwatch(void* stream) : stream_(static_cast<cudaStream_t>(stream)) {}

  void start() override {
    if (recorded_ >= kMostPending) seconds();
    record();
  }
  void stop() override { record(); }

  double seconds() override {
    for (std::size_t k = 0; k + 1 < recorded_; k += 2) {
      float milliseconds = 0;
      sungpu::cuda::check(cudaEventSynchronize(events_[k + 1].get()), "finish its work");
      sungpu::cuda::check(
          cudaEventElapsedTime(&milliseconds, events_[k].get(), events_[k + 1].get()),
          "read a timer");
      total_ += 1e-3 * milliseconds;
    }
    recorded_ = 0;
    return total_;
  }

 private:
  static constexpr std::size_t kMostPending = 128;

  void record() {
    if (recorded_ == events_.size()) events_.push_back(sungpu::cuda::make_event(cudaEventDefault));
    sungpu::cuda::check(cudaEventRecord(events_[recorded_++].get(), stream_), "record an event");
  }

  cudaStream_t stream_;
  std::vector<sungpu::cuda::Event> events_;
  std::size_t recorded_ = 0;
  double total_ = 0;
};
#endif

}  // namespace

std::unique_ptr<Stopwatch> make_stopwatch([[maybe_unused]] MemorySpace space,
                                          [[maybe_unused]] void* cuda_stream) {
#if SUPPORT_HAVE_DEVICE
  if (space == MemorySpace::device) return std::make_unique<DeviceStopwatch>(cuda_stream);
#endif
  return std::make_unique<HostStopwatch>();
}

}  // namespace support
