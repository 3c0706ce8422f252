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

// Fails a block that counts as factored. Its rows may race to do so, but all write the same.
SUNGPU_HOST_DEVICE inline void reject(std::int64_t block, Report report) {
  if (report.verdicts[block] != verdict::kFactored) return;
  report.verdicts[block] = verdict::bad_pivot(0);
#ifdef __CUDA_ARCH__
  report.alarms->failed = 1;
#else
  __atomic_store_n(&report.alarms->failed, 1, __ATOMIC_RELAXED);
#endif
}

// A known solution z, to try factors on: its unknowns are about 1, or about 2^exponent.
struct Probe {
  SUNGPU_HOST_DEVICE double operator[](int j) const {
    return exponent == nullptr ? probe_value(j) : std::ldexp(probe_value(j), exponent[j]);
  }

  const int* exponent;
};

// b = A z. It also raises each block's norm to the sums of its rows.
struct ProbeProduct {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    CompensatedSum sum(0);
    double size = 0;
    row.for_each_entry(a, [&](int j, double value) {
      sum.subtract(value, -z[j]);
      size += std::fabs(value);
    });
    b[row.place()] = sum.value();
    double& norm = norms[row.block];
    if (!(size > norm)) return;
#ifdef __CUDA_ARCH__
    atomicMax(reinterpret_cast<long long*>(&norm), __double_as_longlong(size));  // they order alike
#else
    norm = size;
#endif
  }

  MatrixView a;
  Probe z;
  double* b;
  double* norms;
};

// These two judge x, the computed solution of A x = A z.

struct JudgeBackwardError {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    CompensatedSum residual(0);
    double largest = 1;
    row.for_each_entry(a, [&](int j, double value) {
      const double unknown = x[row.place_of(j)];
      residual.subtract(value, unknown - probe_value(j));
      largest = std::fmax(largest, std::fabs(unknown));
    });
    if (!(std::fabs(residual.value()) <= tolerance * norms[row.block] * largest))
      reject(row.block, report);
  }

  MatrixView a;
  const double* x;
  const double* norms;
  double tolerance;
  Report report;
};

struct JudgeForwardError {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    constexpr double kTolerance = 1e-9;
    if (!(std::fabs(x[row.place()] / z[row.i] - 1) <= kTolerance)) reject(row.block, report);
  }

  Probe z;
  const double* x;
  Report report;
};

namespace cuda {
// Defined for the kernels above.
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
