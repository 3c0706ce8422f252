// Shared handles for NVIDIA's libraries, such as cuSPARSE.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {

// Lends a library's handle to one caller at a time. Creating a handle is slow, and destroying one
// waits for the whole device. We therefore create one handle of each kind for each CUDA context,
// and never destroy it.
template <class Handle, Handle (*Make)()>
class BorrowedHandle {
 public:
  explicit BorrowedHandle(int device) : lock_(mutex_), scope_(device) {
    const BesideCaptures relaxed;
    static std::map<std::uint64_t, Handle> handles;
    Handle& kept = handles[current_context_id()];
    if (kept == nullptr) kept = Make();
    handle_ = kept;
  }

  operator Handle() const { return handle_; }

 private:
  inline static std::mutex mutex_;
  std::lock_guard<std::mutex> lock_;
  DeviceScope scope_;
  Handle handle_;
};

}  // namespace sungpu::cuda
