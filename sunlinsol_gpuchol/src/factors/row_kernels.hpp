// Small kernels that do the same to each row of each block, written once for both back ends.
#pragma once

#include <cmath>
#include <cstdint>

#include "batch_shape.hpp"
#include "block_health.hpp"
#include "compensated.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/parallel.hpp"
#include "pattern.hpp"
#include "runtime/executor.hpp"

namespace sungpu {

struct Row {
  SUNGPU_HOST_DEVICE std::int64_t place() const { return shape.at(block, i); }
  SUNGPU_HOST_DEVICE std::int64_t place_of(int other) const { return shape.at(block, other); }

  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_entry(const MatrixView& a, const Visit& visit) const {
    for (int e = a.pattern.row_start[i]; e < a.pattern.row_start[i + 1]; ++e) {
      visit(a.pattern.column[e], a.shifted(block, e, a.pattern.column[e] == i));
    }
  }

  BatchShape shape;
  std::int64_t block;
  int i;
};

struct MoveRows {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    to[row.place()] = from[row.place_of(old_row[row.i])];
  }

  const int* old_row;
  const double* from;
  double* to;
};

// Writes out  scale A + shift I, slot for slot. The whole diagonal must be stored.
struct StoreShifted {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    const PatternView& pattern = a.pattern;
    double* to = values + row.block * pattern.slots;
    for (int k = pattern.first_term(row.i); k < pattern.first_term(row.i + 1); ++k) {
      to[pattern.slot[k]] = a.scale * a.block_values(row.block)[pattern.slot[k]];
    }
    to[pattern.first_slot(pattern.diagonal[row.i])] += a.shift;
  }

  MatrixView a;
  double* values;
};

struct AddCorrection {
  SUNGPU_HOST_DEVICE void operator()(Row row) const { x[row.place()] += correction[row.place()]; }

  const double* correction;
  double* x;
};

// r = b - A x.
struct Residual {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    CompensatedSum sum(b[row.place()]);
    row.for_each_entry(*a, [&](int j, double value) { sum.subtract(value, x[row.place_of(j)]); });
    r[row.place()] = sum.value();
  }

  const MatrixView* a;
  const double* b;
  const double* x;
  double* r;
};

// No kernel accepts a block with a value that is not finite, so only the others are read. A block's
// rows may race to mark it, but all write the same.
struct MarkNotFinite {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    int& result = verdicts[row.block];
    if (result == verdict::kFactored || result == verdict::kUnproven) return;
    row.for_each_entry(a, [&](int /*j*/, double value) {
      if (!std::isfinite(value)) result = verdict::kNotFinite;
    });
  }

  MatrixView a;
  int* verdicts;
};

// For a maximum over the rows of a block. Neither number may be negative or NaN, so that their bits
// order as they do.
SUNGPU_HOST_DEVICE inline void raise_to(float value, float* largest) {
  if (value <= *largest) return;
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<int*>(largest), __float_as_int(value));
#else
  *largest = value;
#endif
}

namespace cuda {
// Defined in cuda/row_kernels.cuh, and compiled for each kernel by a CUDA file.
template <class Kernel>
void for_each_row(const Executor& executor, BatchShape shape, const Kernel& kernel);
}  // namespace cuda

// The rows of one block stay on one thread of the CPU.
template <class Kernel>
void for_each_row(const Executor& executor, BatchShape shape, const Kernel& kernel) {
  if (executor.on_device()) {
    if constexpr (kHaveCuda) return cuda::for_each_row(executor, shape, kernel);
  }
  cpu::for_each_run(shape.blocks, cpu::threads_for(shape.blocks, shape.n),
                    [&](int, std::int64_t first, std::int64_t end) {
                      cpu::run_widest([&] {
                        for (std::int64_t block = first; block < end; ++block) {
                          for (int i = 0; i < shape.n; ++i) kernel(Row{shape, block, i});
                        }
                      });
                    });
}

}  // namespace sungpu
