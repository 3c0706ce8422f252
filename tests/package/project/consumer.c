#include <float.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <sunlinsol/sungpu_triangle.h>
#include <sunlinsol/sunlinsol_gpuchol.h>
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>
#include <sunlinsol/sunlinsol_gpukrylov.h>
#include <sunmatrix/sunmatrix_gpusparse.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

/* y' = -y. */
static int decay(sunrealtype t, N_Vector y, N_Vector slope, void* data) {
  (void)t, (void)data;
  N_VScale(-1, y, slope);
  return 0;
}

static int jacobian(sunrealtype t, N_Vector y, N_Vector slope, SUNMatrix J, void* data, N_Vector w1,
                    N_Vector w2, N_Vector w3) {
  const sunrealtype values[] = {-1, 0, -1};
  (void)t, (void)y, (void)slope, (void)data, (void)w1, (void)w2, (void)w3;
  return SUNMatrix_GpuSparse_SetValues(J, values);
}

/* These hold even if the library was built with -ffast-math. */
static int refuses_bad_blocks(SUNLinearSolver S, SUNMatrix A) {
  const sunrealtype singular[] = {2, 1, 0}, not_finite[] = {2, NAN, 4};
  return SUNMatrix_GpuSparse_SetValues(A, singular) == 0 && SUNLinSolSetup(S, A) > 0 &&
         SUNMatrix_GpuSparse_SetValues(A, not_finite) == 0 && SUNLinSolSetup(S, A) > 0;
}

static int underflows_gradually(void) {
  volatile double least = DBL_MIN;
  return least / 2 > 0;
}

int main(void) {
  const sunindextype rowptr[] = {0, 2, 3};
  const sunindextype colind[] = {0, 1, 1};
  const sunrealtype values[] = {2, 1, 4};
  sunrealtype x[] = {4, 8};

  SUNContext context = NULL;
  SUNContext_Create(SUN_COMM_NULL, &context);
  const SUNMemoryType memory = SUNGpuSparse_DeviceAvailable() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST;
  N_Vector y = N_VMake_Serial(2, x, context);
  SUNMatrix A = SUNMatrix_GpuSparse(1, 2, rowptr, colind, memory, context);
  SUNLinearSolver S = SUNLinSol_GpuChol(y, A, context);

  /* Only C can pass an enumerator that does not exist. */
  int failed = S == NULL || SUNLinSol_GpuChol_SetMethod(S, (SUNGpuCholMethod)7) >= 0 ||
               SUNLinSol_GpuChol_SetPrecision(S, (SUNGpuCholPrecision)2) >= 0 ||
               !refuses_bad_blocks(S, A) || !underflows_gradually() ||
               SUNMatrix_GpuSparse_SetValues(A, values) != 0 || SUNLinSolSetup(S, A) != 0 ||
               SUNLinSolSolve(S, A, y, y, 0) != 0 || x[0] != 1 || x[1] != 2;

  SUNGpuTriangle T = SUNGpuTriangle_Create(A, SUNGPUTRIANGLE_UPPER | SUNGPUTRIANGLE_UNIT_DIAGONAL);
  SUNGpuPrec P = SUNGpuPrec_ILU0(A);
  failed = failed || SUNGpuTriangle_SetMethod(T, (SUNGpuTriangleMethod)99, 0) >= 0 ||
           SUNGpuTriangle_Update(T, A) != 0 || SUNGpuTriangle_Solve(T, y, y) != 0 ||
           SUNGpuPrec_Setup(P, A) != 0 || SUNGpuPrec_Apply(P, y, y) != 0 || x[0] != -0.75 ||
           x[1] != 0.5;

  /* By t = ln 2, y has halved. */
  void* cvode = CVodeCreate(CV_BDF, context);
  sunrealtype t = 0;
  failed = failed || CVodeInit(cvode, decay, t, y) != 0 ||
           CVodeSStolerances(cvode, 1e-8, 1e-10) != 0 ||
           SUNLinSol_GpuChol_AttachCVode(cvode, S, A, jacobian) != 0 ||
           CVode(cvode, 0.69314718, y, &t, CV_NORMAL) != 0 || !(x[1] > 0.24999 && x[1] < 0.25001);
  printf("x = %g, %g; last error: %s\n", x[0], x[1], SUNGpuSparse_LastError());

  CVodeFree(&cvode);
  SUNGpuPrec_Destroy(P);
  SUNGpuTriangle_Destroy(T);
  SUNLinSolFree(S);
  SUNMatDestroy(A);
  N_VDestroy(y);
  SUNContext_Free(&context);
  return failed;
}
