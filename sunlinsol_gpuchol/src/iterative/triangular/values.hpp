// Copies values from a matrix into a schedule or a preconditioner, using a back end's Primitives.
#pragma once

#include <cmath>

#include "iterative/triangular/backend.hpp"

namespace sungpu::triangular {

// Atomically sets `least` to the minimum of `least` and `value`. It first tests with a plain read,
// because many threads may call it at once and few of them need the slower atomic write.
SUNGPU_HOST_DEVICE inline void lower_to(int& least, int value) {
#ifdef __CUDA_ARCH__
  if (value < __ldcg(&least)) atomicMin(&least, value);
#else
  int seen = __atomic_load_n(&least, __ATOMIC_RELAXED);
  while (value < seen && !__atomic_compare_exchange_n(&least, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

SUNGPU_HOST_DEVICE inline void note(Flaw* first, Flaw flaw) { lower_to(first->code, flaw.code); }

template <class Primitives>
void load_values(Backend::On executor, const Schedule& schedule, EntryValues values, Flaw* first) {
  const Primitives run{executor};
  const ScheduleView t = schedule.view();
  run.for_each(schedule.terms(), [=] SUNGPU_HOST_DEVICE(int k) {
    const double value = t.origin[k] == kLink ? -1 : values[t.origin[k]];
    if (!std::isfinite(value)) note(first, Flaw::not_finite(t.origin[k]));
    t.value[k] = value;
  });
  if (t.scale == nullptr) return;

  run.for_each(t.nodes, [=] SUNGPU_HOST_DEVICE(int r) {
    t.scale[r] = 1;
    if (t.row[r] == kPiece) return;
    constexpr double kLeastWithInverse = 0x1p-1023;
    const PatternView& pattern = values.matrix.pattern;
    const int origin =
        t.row[r] / pattern.n * pattern.entries() + pattern.diagonal[t.row[r] % pattern.n];
    const double pivot = values[origin];
    if (!std::isfinite(pivot)) return note(first, Flaw::not_finite(origin));
    if (std::fabs(pivot) < kLeastWithInverse) return note(first, Flaw::zero_pivot(origin));
    t.scale[r] = 1 / pivot;
  });
}

template <class Primitives>
void gather_values(Backend::On executor, EntryValues values, const int* origins, int count,
                   double* to) {
  Primitives{executor}.for_each(count, [=] SUNGPU_HOST_DEVICE(int k) {
    const int origin = origins != nullptr ? origins[k] : k;
    to[k] = origin < 0 ? 0 : values[origin];
  });
}

template <class Primitives>
void mark_nonzeros(Backend::On executor, EntryValues values, int rows, WhichTriangles triangles,
                   bool* live, int* found_new) {
  Primitives{executor}.for_each(rows, [=] SUNGPU_HOST_DEVICE(int row) {
    const PatternView& pattern = values.matrix.pattern;
    const int first = row / pattern.n * pattern.entries();
    const int i = row % pattern.n;
    const int end = triangles.upper ? pattern.row_start[i + 1] : pattern.diagonal[i];
    for (int entry = triangles.lower ? pattern.row_start[i] : pattern.diagonal[i]; entry < end;
         ++entry) {
      if (entry == pattern.diagonal[i] || live[first + entry] || values[first + entry] == 0)
        continue;
      live[first + entry] = true;
      lower_to(*found_new, -1);
    }
  });
}

}  // namespace sungpu::triangular
