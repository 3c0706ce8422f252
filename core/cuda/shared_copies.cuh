// Constant tables in device memory, which all matrices and solvers of one CUDA context share.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>

#include "core/executor.hpp"

namespace sungpu::cuda {

// A copy stays until its context ends: only a wait for the whole device could tell that no stream
// still reads it. So their sum is limited, and later tables get none.
class SharedCopies {
 public:
  // See Executor::shared_copy. The first to ask copies on its executor's stream, and waits.
  void* find_or_make(Serial name, const void* host, std::size_t bytes, Executor& executor);

 private:
  std::mutex mutex_;
  std::map<Serial, void*> copies_;  // null until complete
  std::size_t bytes_ = 0;
};

}  // namespace sungpu::cuda
