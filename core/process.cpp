#include "core/process.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <cstddef>

namespace sungpu {
namespace {

bool forked = false;

// Makes a child of fork() set `forked`. This runs when the library is loaded, because the program
// may use OpenMP and then fork before it first calls the library.
[[gnu::constructor]] void watch_for_forks() {
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

// Whether there is enough free address space for the stacks of this many new threads. As a margin,
// it asks for twice their size.
bool has_stacks_for(int threads) {
  pthread_attr_t defaults;
  std::size_t bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  bytes *= std::size_t{2} * threads;
  void* trial = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

}  // namespace

bool is_forked() noexcept { return forked; }

int usable_threads(int wanted) noexcept {
  thread_local int started = 1;  // OpenMP keeps separate workers for each calling thread
  if (forked) return 1;
  while (wanted > started && !has_stacks_for(wanted - started)) wanted = (wanted + started) / 2;
  if (wanted > started) started = wanted;
  return wanted;
}

}  // namespace sungpu
