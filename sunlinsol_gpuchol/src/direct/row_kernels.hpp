// The kernels that iterative refinement and exchanged_factors.cpp need. Each is called once for
// each row of each block.
#pragma once

#include "factors/row_kernels.hpp"
#include "pivoting/compensated.hpp"

namespace sungpu {

struct MoveRows {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    to[row.index()] = from[row.index_of(old_row[row.i])];
  }

  const int* old_row;
  const double* from;
  double* to;
};

// Writes scale A + shift I to `values`, which has the same layout as A's stored values. The pattern
// must store every diagonal entry, or the shift would have nowhere to go.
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
  SUNGPU_HOST_DEVICE void operator()(Row row) const { x[row.index()] += correction[row.index()]; }

  const double* correction;
  double* x;
};

// Computes r = b - A x, as if in twice the working precision.
struct Residual {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    CompensatedSum sum(b[row.index()]);
    row.for_each_entry(*a, [&](int j, double value) { sum.subtract(value, x[row.index_of(j)]); });
    r[row.index()] = sum.value();
  }

  const MatrixView* a;
  const double* b;
  const double* x;
  double* r;
};

}  // namespace sungpu
