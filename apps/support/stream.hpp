// A line of work that runs beside others.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "support/memory_space.hpp"

namespace support {

// On the GPU a CUDA stream, which waits for no other; on the host just the calling thread. It must
// outlive whatever works on it.
class Stream {
 public:
  // Makes the process's own GPU the calling thread's current one. Where streams compete for it, the
  // lowest rank goes first.
  explicit Stream(MemorySpace space, int rank = 0);

  void* handle() const { return handle_.get(); }  // a cudaStream_t; null on the host

  // The vector and its clones work on this stream, and neither making nor destroying them holds up
  // another.
  Vector make_vector(const double* values, std::size_t length, SUNContext context) const;
  Vector make_vector(const std::vector<double>& values, SUNContext context) const {
    return make_vector(values.data(), values.size(), context);
  }

 private:
  std::shared_ptr<void> handle_;
};

// Waits for the vector's stream, and copies its values straight to `to`, on the host.
void copy_out(N_Vector vector, double* to);

// The cudaStream_t of a CUDA vector; null for any other.
void* stream_of(N_Vector vector);

}  // namespace support
