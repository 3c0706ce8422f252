#include "core/cuda/mailboxes.cuh"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <chrono>
#include <cstdint>
#include <cstring>

#include "core/cuda/launch.cuh"
#include "core/registry.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kBoxes = 256;  // threads that may wait at once

// The longest time for which the host polls a mailbox. Polling saves only a few microseconds, which
// is about a hundredth of a wait this long. After this time the host calls cudaStreamSynchronize
// instead, which respects the user's scheduling flags and reports a stream that has failed.
constexpr std::chrono::microseconds kLongestPolling{400};

// Copies words from device memory into a mailbox.
// Thread: one word.
// Order:  on Hopper and later GPUs, this kernel may start before the previous one has ended, so it
//         first waits for that kernel's results.
__global__ void post(const Word* words, volatile Letter* letters) {
  await_previous_kernel();
  letters[threadIdx.x] = letter_of(words[threadIdx.x]);
}

// Launches `post`. If `early` is true, `post` may start before the previous kernel has ended. On an
// H200, running a short kernel and fetching its result took 42.1 us with a copy and a wait for the
// stream, 31.6 us with `post`, and 29.0 us with `post` and `early`.
void queue_post(const Executor& executor, bool early, const Word* words, int count,
                volatile Letter* letters) {
  launch(executor, {1, count, 0, 1, early}, post, words, letters);
}

bool arrive_soon(const volatile Letter* letters, int count) {
  const auto limit = std::chrono::steady_clock::now() + kLongestPolling;
  while (std::any_of(letters, letters + count, [](Letter letter) { return letter == 0; })) {
    if (std::chrono::steady_clock::now() > limit) return false;
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return true;
}

}  // namespace

// The mailboxes need pinned memory that has the same address on the host and on the device. If no
// such memory can be allocated, there are no mailboxes, and download() always returns false.
Mailboxes::Mailboxes() : posts_early_(can_start_early()) {
  free_.reserve(kBoxes);
  void* on_host = nullptr;
  void* on_device = nullptr;
  if (cudaHostAlloc(&on_host, kBoxes * sizeof(Box), cudaHostAllocMapped) != cudaSuccess ||
      cudaHostGetDevicePointer(&on_device, on_host, 0) != cudaSuccess) {
    cudaGetLastError();
  }
  if (on_host == nullptr || on_device != on_host) return;
  for (int k = 0; k < kBoxes; ++k) free_.push_back(static_cast<Box*>(on_host) + k);
}

Mailboxes& Mailboxes::of(int device) {
  const DeviceScope scope(device);
  return lasting<Mailboxes>(current_context_id());
}

bool Mailboxes::download(void* host, const void* from, std::size_t bytes, Executor& executor) {
  if (bytes == 0 || bytes > kMostWords * sizeof(Word) || bytes % sizeof(Word) != 0 ||
      reinterpret_cast<std::uintptr_t>(from) % sizeof(Word) != 0) {
    return false;
  }
  return receive(host, bytes, executor, [&](volatile Letter* letters) {
    queue_post(executor, posts_early_, static_cast<const Word*>(from),
               static_cast<int>(bytes / sizeof(Word)), letters);
  });
}

Mailboxes::Box* Mailboxes::take_empty() {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) return nullptr;
  Box* box = free_.back();
  free_.pop_back();
  std::fill_n(box->letters, kMostWords, 0);
  return box;
}

void Mailboxes::collect(const Box& box, void* host, std::size_t bytes, Executor& executor) {
  assert(bytes <= kMostWords * sizeof(Word) && bytes % sizeof(Word) == 0);
  const int count = static_cast<int>(bytes / sizeof(Word));
  if (!arrive_soon(box.letters, count)) executor.wait();

  Word words[kMostWords];
  std::transform(box.letters, box.letters + count, words,
                 [](Letter letter) { return static_cast<Word>(letter); });
  std::memcpy(host, words, bytes);
}

void Mailboxes::put_back(Box* box) {
  const std::lock_guard lock(mutex_);
  free_.push_back(box);
}

}  // namespace sungpu::cuda
