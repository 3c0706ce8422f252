/* Uses the per-cell integrator from C99, with no other header or library named. */
#include <math.h>
#include <stdio.h>
#include <sungpu/integrator.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

/* y' = -k y, with each cell's own k. */
static int decay(const SUNGpuWork* work, void* data) {
  const sunrealtype* k = data;
  for (int item = 0; item < SUNGpuWork_Items(work); ++item) {
    SUNGpuWork_Set(work, item, 0,
                   -k[SUNGpuWork_Cell(work, item)] * SUNGpuWork_State(work, item, 0));
  }
  return 0;
}

static int is_near(sunrealtype value, sunrealtype expected) {
  return value > expected - 1e-5 && value < expected + 1e-5;
}

int main(void) {
  sunrealtype k[] = {1, 2, 1}, y[] = {1, 1, NAN};
  int status[] = {1, 1, 1};
  SUNGpuPerCell per_cell = {0};
  per_cell.status = status;

  SUNContext context = NULL;
  SUNContext_Create(SUN_COMM_NULL, &context);
  SUNGpuIntegrator g =
      SUNGpuIntegrator_Create(1, NULL, NULL, decay, NULL, NULL, SUNMEMTYPE_HOST, context);

  /* Only C can pass an enumerator that does not exist. */
  int failed = g == NULL || SUNGpuIntegrator_SetMethod(g, (SUNGpuMethod)4) >= 0 ||
               SUNGpuIntegrator_SetPrecision(g, (SUNGpuCholPrecision)2) >= 0 ||
               SUNGpuIntegrator_SetLayout(g, (SUNGpuSparseVectorLayout)9) >= 0 ||
               SUNGpuIntegrator_SetArrayMemory(g, (SUNMemoryType)9) >= 0;

  /* The NaN must be noticed even if the library was built with -ffast-math. */
  failed = failed || SUNGpuIntegrator_SetUserData(g, k) != 0 ||
           SUNGpuIntegrator_Advance(g, 3, y, 0, 0.69314718, &per_cell) != SUNGPU_CELLS_FAILED ||
           status[0] != 0 || status[1] != 0 || status[2] != SUNGPU_CELL_NOT_FINITE ||
           !is_near(y[0], 0.5) || !is_near(y[1], 0.25);

  failed = failed || SUNGpuIntegrator_SetMethod(g, SUNGPU_RODAS4) != 0 ||
           SUNGpuIntegrator_Advance(g, 1, y, 0, 0.69314718, NULL) != 0 || !is_near(y[0], 0.25);
  printf("y = %g, %g; the third cell: %s\n", y[0], y[1], SUNGpuIntegrator_StatusText(status[2]));

  SUNGpuIntegrator_Free(&g);
  SUNContext_Free(&context);
  return failed || g != NULL;
}
