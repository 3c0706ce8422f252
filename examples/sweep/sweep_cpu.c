/* Integrates Robertson's problem for 10,000 rate constants on the CPU. Each cell takes its own
 * steps. sweep_cuda.cu does the same on a GPU. */
#include <stdio.h>
#include <sungpu/integrator.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

enum { CELLS = 10000, N = 3 };

static int rates(const SUNGpuWork* w, void* data) {
  (void)data;
  for (int item = 0; item < SUNGpuWork_Items(w); ++item) {
    const double k = 0.04 * (1 + (double)SUNGpuWork_Cell(w, item) / (CELLS - 1));
    const double a = SUNGpuWork_State(w, item, 0), b = SUNGpuWork_State(w, item, 1);
    const double net = k * a - 1e4 * b * SUNGpuWork_State(w, item, 2), fast = 3e7 * b * b;
    SUNGpuWork_Set(w, item, 0, -net);
    SUNGpuWork_Set(w, item, 1, net - fast);
    SUNGpuWork_Set(w, item, 2, fast);
  }
  return 0;
}

int main(void) {
  static double y[CELLS][N];
  for (int cell = 0; cell < CELLS; ++cell) y[cell][0] = 1;

  SUNContext context;
  if (SUNContext_Create(SUN_COMM_NULL, &context) != 0) return 1;
  /* The integrator finds the Jacobian and its pattern by itself. */
  SUNGpuIntegrator g =
      SUNGpuIntegrator_Create(N, NULL, NULL, rates, NULL, NULL, SUNMEMTYPE_HOST, context);
  const int failed = g == NULL || SUNGpuIntegrator_Advance(g, CELLS, y[0], 0, 40, NULL) != 0;
  if (failed) fprintf(stderr, "%s\n", SUNGpuSparse_LastError());

  for (int cell = 0; cell < CELLS && !failed; cell += CELLS - 1) {
    printf("cell %d: %.6e %.6e %.6e\n", cell, y[cell][0], y[cell][1], y[cell][2]);
  }
  SUNGpuIntegrator_Free(&g);
  SUNContext_Free(&context);
  return failed;
}
