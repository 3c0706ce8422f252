// Large copies between the device and ordinary, *pageable* host memory. CUDA passes those through
// pinned memory on one core, which is several times slower than the bus. Here several threads fill
// or empty one pinned buffer while the bus works on the other.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>

#include "core/cuda/calls.hpp"

namespace sungpu::cuda {

// The buffers of one CUDA context, which frees them when it ends.
class PageableCopies {
 public:
  static bool pays_for(std::size_t bytes);

  // Copies after the work on the stream, waits for the copy, and returns true. It does nothing and
  // returns false if the copy is of another kind, or if the buffers are in use or cannot be had.
  bool copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream);

 private:
  static constexpr std::size_t kPiece = std::size_t{4} << 20;

  bool has_buffers();
  std::byte* buffer(std::size_t offset) const { return pinned_ + offset % (2 * kPiece); }
  cudaEvent_t event(std::size_t offset) const { return copied_[offset / kPiece % 2].get(); }
  void upload(std::byte* to, const std::byte* from, std::size_t bytes, cudaStream_t stream) const;
  void download(std::byte* to, const std::byte* from, std::size_t bytes, cudaStream_t stream) const;

  std::mutex mutex_;
  std::byte* pinned_ = nullptr;
  std::array<Event, 2> copied_;
};

}  // namespace sungpu::cuda
