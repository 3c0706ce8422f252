// The kernels behind the integrator's callbacks. A model defines Index, kParameters and kConstants
// before it includes this file.
//
// Thread: one item, or one cell of `prepare`.
// Grid:   a row of thread blocks for each slice of the results.
#pragma once

#include "operations.cuh"

// A slice reads the parameters p, or the constants c and the state y. Successive values of p, y and
// out lie `stride` apart.
#define SUNGPU_DEFINE_SLICE(name)                                                              \
  __noinline__ void name(double t, const double* __restrict__ y, const double* __restrict__ p, \
                         const double* __restrict__ c, const double* __restrict__ tables,      \
                         double* __restrict__ out, long long stride)

#define SUNGPU_DEFINE_PREPARE(name, slice)                                                  \
  extern "C" __global__ void name(long long first, long long end, const double* parameters, \
                                  const double* tables, double* constants) {                \
    const long long cell = first + 1LL * blockIdx.x * blockDim.x + threadIdx.x;             \
    if (cell >= end) return;                                                                \
    slice(0.0, nullptr, parameters + cell * kParameters, nullptr, tables,                   \
          constants + cell * kConstants, 1LL);                                              \
  }

#define SUNGPU_DEFINE_CALLBACK(name, slice)                                                        \
  extern "C" __global__ void name(const int* items, long long stride, const Index* cells,          \
                                  const double* times, const double* states,                       \
                                  const double* constants, const double* tables, double* out) {    \
    const int item = blockIdx.x * blockDim.x + threadIdx.x;                                        \
    if (item >= *items) return;                                                                    \
    slice(times[item], states + item, nullptr, constants + 1LL * cells[item] * kConstants, tables, \
          out + item, stride);                                                                     \
  }
