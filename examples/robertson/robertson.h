/* Robertson's three reactions, and the helpers that the CPU and GPU programs share. The first rate
   constant differs from block to block. */
#ifndef ROBERTSON_H
#define ROBERTSON_H

#include <stdio.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#ifdef __CUDACC__
#define ROBERTSON_INLINE static inline __host__ __device__
#else
#define ROBERTSON_INLINE static inline
#endif

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

enum { BLOCKS = 10000, N = 3, NNZ = 7 };

/* The CSR pattern of one block. The last diagonal entry is zero, so it is not stored. */
static const sunindextype rowptr[N + 1] = {0, 3, 6, 7};
static const sunindextype colind[NNZ] = {0, 1, 2, 0, 1, 2, 1};

ROBERTSON_INLINE double first_rate(size_t block) { return 0.04 * (1 + (double)block / BLOCKS); }

ROBERTSON_INLINE void block_rates(size_t block, const double* y, double* ydot) {
  ydot[0] = -first_rate(block) * y[0] + 1e4 * y[1] * y[2];
  ydot[2] = 3e7 * y[1] * y[1];
  ydot[1] = -ydot[0] - ydot[2];
}

/* Writes one value for each element of colind, in the same order. */
ROBERTSON_INLINE void block_jacobian(size_t block, const double* y, double* values) {
  values[0] = -first_rate(block);
  values[1] = 1e4 * y[2];
  values[2] = 1e4 * y[1];
  values[6] = 6e7 * y[1];
  values[3] = -values[0];
  values[4] = -values[1] - values[6];
  values[5] = -values[2];
}

static inline void set_initial_state(double* y) {
  for (size_t k = 0; k < (size_t)BLOCKS * N; ++k) y[k] = k % N == 0 ? 1 : 0;
}

static inline void print_block(size_t block, const double* y) {
  y += block * N;
  printf("block %5zu at t = 40: %.5f %.4e %.5f\n", block, y[0], y[1], y[2]);
}

static inline void require(int succeeded, const char* what) {
  if (succeeded) return;
  fprintf(stderr, "%s failed. %s\n", what, SUNGpuSparse_LastError());
  exit(EXIT_FAILURE);
}

#define CHECK(call) require((call) >= 0, #call)

#endif
