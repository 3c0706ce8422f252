#include "core/cuda/mailboxes.cuh"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstring>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {
namespace {

using Word = std::uint32_t;

// A word and the mark of its arrival travel in one store, so that no fence has to order them.
using Letter = std::uint64_t;
constexpr Letter kArrived = Letter{1} << 32;

constexpr int kMostWords = 8;
constexpr int kBoxes = 256;  // threads that may wait at once

// Beyond this the gain is a hundredth of the wait. CUDA then takes over, which waits as the user
// has asked it to, and reports a stream that has failed.
constexpr std::chrono::microseconds kLongestPolling{400};

// Thread: one word.
// Order:  from Hopper on it may be launched while the kernel before it ends, and waits here.
__global__ void post(const Word* words, volatile Letter* letters) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  letters[threadIdx.x] = kArrived | words[threadIdx.x];
}

// Code for an older architecture also runs on Hopper, but has no such wait.
bool post_waits_by_itself() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, post), "query a kernel");
  return attributes.ptxVersion >= 90;
}

// A short kernel and its result took, on an H200: 42.1 us by a copy and a wait for the stream,
// 31.6 by post, and 29.0 by an early one.
void queue_post(const Executor& executor, bool early, const Word* words, int count,
                volatile Letter* letters) {
  const DeviceScope scope(executor.device());
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(1),  dim3(count),    0, stream_of(executor),
                                  &overlap, early ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, post, words, letters), "launch a kernel");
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

// A cache line.
struct Mailboxes::Box {
  volatile Letter letters[kMostWords];
};

// Where pinned memory is not to be had, or not at one address for both sides, there are no boxes.
Mailboxes::Mailboxes() : posts_early_(post_waits_by_itself()) {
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

bool Mailboxes::download(void* host, const void* from, std::size_t bytes, Executor& executor) {
  if (bytes == 0 || bytes > kMostWords * sizeof(Word) || bytes % sizeof(Word) != 0 ||
      reinterpret_cast<std::uintptr_t>(from) % sizeof(Word) != 0) {
    return false;
  }
  Box* box = take();
  if (box == nullptr) return false;

  // If either call throws, a letter may yet come, and so the box is never used again.
  const int count = static_cast<int>(bytes / sizeof(Word));
  std::fill_n(box->letters, count, 0);
  queue_post(executor, posts_early_, static_cast<const Word*>(from), count, box->letters);
  if (!arrive_soon(box->letters, count)) executor.wait();

  Word words[kMostWords];
  std::transform(box->letters, box->letters + count, words,
                 [](Letter letter) { return static_cast<Word>(letter); });
  std::memcpy(host, words, bytes);
  put_back(box);
  return true;
}

Mailboxes::Box* Mailboxes::take() {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) return nullptr;
  Box* box = free_.back();
  free_.pop_back();
  return box;
}

void Mailboxes::put_back(Box* box) {
  const std::lock_guard lock(mutex_);
  free_.push_back(box);
}

}  // namespace sungpu::cuda
