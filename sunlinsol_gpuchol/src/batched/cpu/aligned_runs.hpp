// Memory for SIMD kernels.
#pragma once

#include <cstddef>
#include <memory>

#include "core/buffer.hpp"

namespace sungpu::cpu {

// Holds `runs` arrays of `length` bytes each. Every array starts on a cache line, even if the
// memory that SUNDIALS' memory helper allocates does not.
class AlignedRuns {
 public:
  AlignedRuns(const std::shared_ptr<Executor>& executor, std::size_t runs, std::size_t length)
      : stride_(ceil_div(length, kCacheLine) * kCacheLine),
        memory_(executor, runs * (stride_ / kCacheLine) + 1, kCacheLine) {
    void* start = memory_.data();
    std::size_t space = memory_.bytes();
    first_ = static_cast<std::byte*>(std::align(kCacheLine, 0, start, space));
  }

  void* operator[](std::size_t run) const { return first_ + run * stride_; }
  std::size_t stride() const { return stride_; }
  std::size_t bytes() const { return memory_.bytes(); }

 private:
  static constexpr std::size_t kCacheLine = 64;
  std::size_t stride_;
  Buffer<std::byte> memory_;
  std::byte* first_;
};

}  // namespace sungpu::cpu
