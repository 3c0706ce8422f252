// Lets several integrators run side by side, each on its own CUDA stream.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "support/memory_space.hpp"

namespace support {

// For the GPU, a Stream owns a non-blocking CUDA stream. For the host it is empty, and work runs on
// the calling thread. A Stream must outlive every object that uses it.
class Stream {
 public:
  // Creates the stream on the GPU that this process uses (see own_device.hpp), and makes that GPU
  // the calling thread's current one. `rank` sets the stream's priority: 0 is the highest, and
  // larger numbers are lower.
  explicit Stream(MemorySpace space, int rank = 0);

  void* handle() const { return handle_.get(); }  // a cudaStream_t; null on the host

  // Returns a vector with the given values. The vector and its clones queue their work on this
  // stream, and creating or destroying them stalls no other stream.
  Vector make_vector(const double* values, std::size_t length, SUNContext context) const;
  Vector make_vector(const std::vector<double>& values, SUNContext context) const {
    return make_vector(values.data(), values.size(), context);
  }

 private:
  std::shared_ptr<void> handle_;
};

// Waits for the vector's stream, and copies its values straight to `to`, on the host.
void copy_out(N_Vector vector, double* to);

// Returns the cudaStream_t of a CUDA vector, or null for any other vector.
void* stream_of(N_Vector vector);

}  // namespace support
