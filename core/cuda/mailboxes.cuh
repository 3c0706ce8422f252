// The quickest way for the host to fetch a few words, such as the status of a Setup, once a
// stream's work is done. A small kernel writes them to a *mailbox* in pinned host memory, which the
// host polls.
#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "core/executor.hpp"

namespace sungpu::cuda {

// The mailboxes of one CUDA context. That context must be current when they are created, and CUDA
// frees their memory when the context ends.
class Mailboxes {
 public:
  Mailboxes();

  // Acts like Executor::download and returns true. In three cases it does nothing and returns
  // false: the data are longer than 32 bytes, they do not consist of aligned 4-byte words, or all
  // mailboxes are in use.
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
