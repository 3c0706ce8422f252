// OpenMP loops that stay on one thread when the work is too small to share.
#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cstdint>

#include "core/process.hpp"

namespace sungpu::cpu {

// The number of threads worth using for `items` independent items, each of which touches about
// `cost` values.
inline int threads_for([[maybe_unused]] std::int64_t items, [[maybe_unused]] std::int64_t cost) {
#ifdef _OPENMP
  // Waking a thread takes some microseconds, and in that time one core reads about this many
  // values. A thread with less work would not repay the cost of waking it.
  constexpr std::int64_t kValuesPerThread = 1 << 15;
  if (omp_in_parallel() != 0) return 1;
  const std::int64_t useful = std::min(items, items * cost / kValuesPerThread);
  return static_cast<int>(std::clamp<std::int64_t>(useful, 1, omp_get_max_threads()));
#else
  return 1;
#endif
}

// Cuts 0..items into `parts` ranges and calls body(part, first, end) for each. Each range gets its
// own thread, if that many threads can be started. The body must not throw.
template <class Body>
void for_each_run(std::int64_t items, int parts, const Body& body) {
  if (parts == 1) return body(0, std::int64_t{0}, items);
#ifdef _OPENMP
  const int threads = usable_threads(parts);
#pragma omp parallel for num_threads(threads) schedule(static) if (threads > 1)
#endif
  for (int part = 0; part < parts; ++part) {
    body(part, items * part / parts, items * (part + 1) / parts);
  }
}

// Calls body(item) for all items, each of which touches about `cost` values.
template <class Body>
void parallel_for(std::int64_t items, std::int64_t cost, const Body& body) {
  for_each_run(items, threads_for(items, cost), [&](int, std::int64_t first, std::int64_t end) {
    for (std::int64_t item = first; item < end; ++item) body(item);
  });
}

// Calls body(block, part) for each of the `parts` parts of each block, so that one large block
// keeps the threads as busy as many small ones. A block touches about `cost` values.
template <class Body>
void for_each_part(int blocks, int parts, std::int64_t cost, const Body& body) {
  if (parts == 0) return;
  // Blocks with only one part get a simpler loop. They are small, so the bookkeeping below would
  // take a noticeable share of their time.
  if (parts == 1) return parallel_for(blocks, cost, [&](std::int64_t block) { body(block, 0); });
  const std::int64_t items = std::int64_t{blocks} * parts;
  const auto walk = [&](int, std::int64_t first, std::int64_t end) {
    std::int64_t block = first / parts;
    auto part = static_cast<int>(first % parts);
    for (std::int64_t item = first; item < end; ++item) {
      body(block, part);
      if (++part < parts) continue;
      part = 0;
      ++block;
    }
  };
  for_each_run(items, threads_for(items, cost / parts), walk);
}

}  // namespace sungpu::cpu
