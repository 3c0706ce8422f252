// Constant tables in device memory, which all matrices and solvers of one CUDA context share.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>

#include "core/executor.hpp"

namespace sungpu::cuda {

// A copy is kept until its context ends, because only a wait for the whole device could show that
// no stream still reads it. The total size of the copies is therefore limited, and tables that
// arrive after the limit is reached get no shared copy.
class SharedCopies {
 public:
  // Implements Executor::shared_copy. `name` identifies the table. The first caller that asks for a
  // table makes the copy on its executor's stream, and waits for it.
  void* find_or_make(Serial name, const void* host, std::size_t bytes, Executor& executor);

 private:
  std::mutex mutex_;
  std::map<Serial, void*> copies_;  // null until the copy is complete
  std::size_t bytes_ = 0;
};

}  // namespace sungpu::cuda
