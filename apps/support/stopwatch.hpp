// Adds up the time of intervals of work, measured on the host or on the GPU that does the work.
#pragma once

#include <chrono>
#include <memory>

#include "support/memory_space.hpp"

namespace support {

class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  // On the GPU, start() and stop() record CUDA events on the stream. They normally return without
  // waiting for the GPU.
  virtual void start() = 0;
  virtual void stop() = 0;

  virtual double seconds() = 0;

  template <class Work>
  void time(const Work& work) {
    start();
    work();
    stop();
  }
};

std::unique_ptr<Stopwatch> make_stopwatch(MemorySpace space, void* cuda_stream = nullptr);

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace support
