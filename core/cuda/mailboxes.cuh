// The quickest way for the host to learn a few words from the end of a stream, such as whether a
// Setup worked: one more kernel writes them to host memory, which the host watches.
#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "core/executor.hpp"

namespace sungpu::cuda {

// Those of one CUDA context, which must be current to make them, and frees them when it ends.
class Mailboxes {
 public:
  Mailboxes();

  // Does what Executor::download does; or nothing, and returns false, if the data are not a few
  // aligned words or no box is free.
  bool download(void* host, const void* from, std::size_t bytes, Executor& executor);

 private:
  struct Box;

  Box* take();
  void put_back(Box* box);

  bool posts_early_;
  std::mutex mutex_;
  std::vector<Box*> free_;
};

}  // namespace sungpu::cuda
