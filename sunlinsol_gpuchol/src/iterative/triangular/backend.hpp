// What a back end supplies for triangular solves and the preconditioners on them. All work is
// queued on the executor, and all pointers are in its memory.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "iterative/triangular/blocking.hpp"
#include "iterative/triangular/schedule.hpp"

namespace sungpu::triangular {

// The kernels for one cut of a schedule into leaves. The schedule must outlive it.
class Sweep {
 public:
  virtual ~Sweep() = default;

  // Follows every change of the schedule's values.
  virtual void refresh() {}

  // Neither allocates nor waits.
  virtual void solve(const Unknowns& unknowns) = 0;

  virtual const std::vector<Leaf>& leaves() const = 0;
  virtual std::size_t bytes() const = 0;
};

// Factors that take the place of a matrix's values, entry by entry.
struct IncompleteFactors {
  Entries entries;
  double* values;  // at each origin; zero at those that do not count
  bool cholesky;
};

struct Backend {
  using On = const std::shared_ptr<Executor>&;

  // All of a schedule but its value and scale.
  Schedule (*analyse)(On executor, const Entries& entries, Part part, SUNGpuTriangleMethod method);

  // Fills the schedule's value and scale, and lowers `first` to any flaw among them.
  void (*load_values)(On executor, const Schedule& schedule, EntryValues values, Flaw* first);

  // to[k] is the value at origins[k], or 0 if that is negative. Without origins, k is its own.

  void (*gather_values)(On executor, EntryValues values, const int* origins, int count, double* to);

  // Marks the origins on these sides of the diagonal whose value is not zero, and sets `news` to -1
  // if one had no mark yet. `rows` counts all blocks'.
  void (*mark_nonzeros)(On executor, EntryValues values, int rows, WhichTriangles triangles,
                        bool* live, int* found_new);

  std::unique_ptr<Sweep> (*make_sweep)(On executor, const Schedule& schedule, BlockingRules rules);

  // Factors in place, in the order of the lower triangle's schedule. `flags` is scratch memory,
  // with one more than there are rows. A breakdown leaves a pivot that is zero or not finite.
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
