// The operations that the CPU and the GPU each implement for triangular solves, and for the
// preconditioners that use such solves. All work is queued on the executor, and all pointers are in
// its memory. schedule.hpp defines the words used here.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "iterative/triangular/blocking.hpp"
#include "iterative/triangular/schedule.hpp"

namespace sungpu::triangular {

// Solves a triangular system, given its Schedule. The schedule's levels are cut into ranges called
// *leaves* (see blocking.hpp), each with its own method. The Schedule must outlive the Sweep.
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

// The arguments of an ILU(0) or IC(0) factorisation. `values` starts as a copy of the matrix's
// entries, and the factors overwrite it.
struct IncompleteFactors {
  Entries entries;
  double* values;  // indexed by origin; zero at entries that are not live
  bool cholesky;
};

struct Backend {
  using On = const std::shared_ptr<Executor>&;

  // Builds a schedule, except for its `value` and `scale` arrays.
  Schedule (*analyse)(On executor, const Entries& entries, Part part, SUNGpuTriangleMethod method);

  // Fills the schedule's `value` and `scale`. A zero pivot or a non-finite value is reported in
  // *first, unless *first already names an earlier entry.
  void (*load_values)(On executor, const Schedule& schedule, EntryValues values, Flaw* first);

  // Sets to[k] to the value of the entry origins[k], counted over all blocks, or to 0 if origins[k]
  // is negative. If `origins` is null, to[k] gets the value of entry k.

  void (*gather_values)(On executor, EntryValues values, const int* origins, int count, double* to);

  // Sets live[entry] for each nonzero entry of the given triangles; see live_entries.hpp. Sets
  // *found_new to -1 if any of those entries was not marked before. `rows` is the number of rows in
  // all blocks together.
  void (*mark_nonzeros)(On executor, EntryValues values, int rows, WhichTriangles triangles,
                        bool* live, int* found_new);

  std::unique_ptr<Sweep> (*make_sweep)(On executor, const Schedule& schedule, BlockingRules rules);

  // Computes ILU(0) or IC(0) in place. It takes the rows in the order of `lower`, the schedule of
  // the lower triangle. `flags` is a workspace with one element for each row, plus one. A breakdown
  // leaves a pivot that is zero or not finite.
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
