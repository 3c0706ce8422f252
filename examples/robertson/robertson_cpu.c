/* Integrates 10,000 stiff systems in one CVODE on the CPU. robertson_cuda.cu does so on a GPU. */
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#include "robertson.h"

static int rates(sunrealtype t, N_Vector y, N_Vector ydot, void* data) {
  (void)t, (void)data;
  for (size_t b = 0; b < BLOCKS; ++b) block_rates(b, NV_DATA_S(y) + b * N, NV_DATA_S(ydot) + b * N);
  return 0;
}

static int jacobian(sunrealtype t, N_Vector y, N_Vector ydot, SUNMatrix J, void* data, N_Vector w1,
                    N_Vector w2, N_Vector w3) {
  (void)t, (void)ydot, (void)data, (void)w1, (void)w2, (void)w3;
  sunrealtype* values = SUNMatrix_GpuSparse_Data(J);
  for (size_t b = 0; b < BLOCKS; ++b) block_jacobian(b, NV_DATA_S(y) + b * N, values + b * NNZ);
  return 0;
}

int main(void) {
  SUNContext context;
  CHECK(SUNContext_Create(SUN_COMM_NULL, &context));
  N_Vector y = N_VNew_Serial((sunindextype)BLOCKS * N, context);
  require(y != NULL, "N_VNew_Serial");
  set_initial_state(NV_DATA_S(y));

  SUNMatrix A = SUNMatrix_GpuSparse(BLOCKS, N, rowptr, colind, SUNMEMTYPE_HOST, context);
  require(A != NULL, "SUNMatrix_GpuSparse");
  SUNLinearSolver solver = SUNLinSol_GpuChol(y, A, context);
  require(solver != NULL, "SUNLinSol_GpuChol");

  void* cvode = CVodeCreate(CV_BDF, context);
  CHECK(CVodeInit(cvode, rates, 0, y));
  CHECK(CVodeSStolerances(cvode, 1e-7, 1e-12));
  CHECK(CVodeSetLinearSolver(cvode, solver, A));
  CHECK(CVodeSetJacFn(cvode, jacobian));

  sunrealtype t = 0;
  CHECK(CVode(cvode, 40, y, &t, CV_NORMAL));
  print_block(0, NV_DATA_S(y));
  print_block(BLOCKS - 1, NV_DATA_S(y));

  CVodeFree(&cvode);
  SUNLinSolFree(solver);
  SUNMatDestroy(A);
  N_VDestroy(y);
  SUNContext_Free(&context);
  return 0;
}
