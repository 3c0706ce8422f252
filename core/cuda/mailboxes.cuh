// The quickest way for the host to fetch a few words, such as the status of a Setup, once a
// stream's work is done. A small kernel writes them to a *mailbox* in pinned host memory, which the
// host polls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "core/executor.hpp"

namespace sungpu::cuda {

// A *letter* is one element of a mailbox. It holds a word of data in its low half. A bit in its
// high half tells the host that the word has been written. One store writes both halves, so no
// fence is needed to order the data and that bit.
using Word = std::uint32_t;
using Letter = std::uint64_t;
__device__ inline Letter letter_of(Word word) { return Letter{1} << 32 | word; }

// The mailboxes of one CUDA context. That context must be current when they are created, and CUDA
// frees their memory when the context ends.
class Mailboxes {
 public:
  Mailboxes();
  static Mailboxes& of(int device);

  // Acts like Executor::download and returns true. In three cases it does nothing and returns
  // false: the data are longer than 32 bytes, they do not consist of aligned 4-byte words, or all
  // mailboxes are in use.
  bool download(void* host, const void* from, std::size_t bytes, Executor& executor);

  // Does the same for a kernel that writes the letters itself, which saves a launch. queue(letters)
  // must launch that kernel. It is not called if all mailboxes are in use.
  template <class Queue>
  bool receive(void* host, std::size_t bytes, Executor& executor, const Queue& queue) {
    Box* box = take_empty();
    if (box == nullptr) return false;
    // If the launch or the wait throws, the kernel may still write to the mailbox later. The
    // mailbox is then deliberately not put back, because that write would corrupt another download.
    queue(box->letters);
    collect(*box, host, bytes, executor);
    put_back(box);
    return true;
  }

 private:
  static constexpr int kMostWords = 8;

  // One mailbox. It fills one cache line.
  struct Box {
    volatile Letter letters[kMostWords];
  };

  Box* take_empty();
  static void collect(const Box& box, void* host, std::size_t bytes, Executor& executor);
  void put_back(Box* box);

  bool posts_early_;
  std::mutex mutex_;
  std::vector<Box*> free_;
};

}  // namespace sungpu::cuda
