// What a back end supplies for triangular solves and the preconditioners on them. All work is
// queued on the executor, and all pointers are in its memory.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "iterative/triangular/blocking.hpp"
#include "iterative/triangular/schedule.hpp"

namespace sungpu::triangular {

// Solves with a schedule that has been cut into leaves. The schedule must outlive the sweep.
class Sweep {
 public:
  virtual ~Sweep() = default;

  // This must be called after every change of the schedule's values.
  virtual void refresh() {}

  // Queues the solve, without allocating or waiting.
  virtual void solve(const Unknowns& unknowns) = 0;

  virtual const std::vector<Leaf>& leaves() const = 0;
  virtual std::size_t bytes() const = 0;
};

// Incomplete factors, which overwrite a copy of a matrix's values entry by entry.
struct IncompleteFactors {
  Entries entries;
  double* values;  // indexed by origin; zero at entries that are not live
  bool cholesky;
};

struct Backend {
  using On = const std::shared_ptr<Executor>&;

  // Builds a schedule, except for its `value` and `scale` arrays.
  Schedule (*analyse)(On executor, const Entries& entries, Part part, SUNGpuTriangleMethod method);

  // Fills the schedule's `value` and `scale`. If it finds a flaw that comes before *first, it
  // stores that flaw there.
  void (*load_values)(On executor, const Schedule& schedule, EntryValues values, Flaw* first);

  // Sets to[k] to the value at origins[k], or to 0 if that origin is negative. If `origins` is
  // null, the origin is k itself.

  void (*gather_values)(On executor, EntryValues values, const int* origins, int count, double* to);

  // Marks as live each entry of the given triangles whose value is not zero, and sets *found_new to
  // -1 if any of them was not live before. `rows` is the number of rows in all blocks together.
  void (*mark_nonzeros)(On executor, EntryValues values, int rows, WhichTriangles triangles,
                        bool* live, int* found_new);

  std::unique_ptr<Sweep> (*make_sweep)(On executor, const Schedule& schedule, BlockingRules rules);

  // Factors in place, in the order of the lower triangle's schedule. `flags` is a workspace with
  // one element for each row, plus one. A breakdown leaves a pivot that is zero or not finite.
  void (*factor)(On executor, const Schedule& lower, IncompleteFactors factors, Buffer<int>& flags);
};

const Backend& backend_for(const Executor& executor);

}  // namespace sungpu::triangular

namespace sungpu::cpu {
const triangular::Backend& triangular_backend();
}

namespace sungpu::cuda {
const triangular::Backend& triangular_backend();
}
