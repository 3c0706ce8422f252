// Integrates 10,000 stiff systems in one CVODE on a GPU. robertson_cpu.c does so on the CPU.
#include <cvode/cvode.h>
#include <nvector/nvector_cuda.h>
#include <sunlinsol/sunlinsol_gpuchol.h>

#include "robertson.h"

constexpr int kThreads = 128;
constexpr int kGrid = (BLOCKS + kThreads - 1) / kThreads;

__global__ void rates_kernel(const double* y, double* ydot) {
  const size_t b = blockIdx.x * kThreads + threadIdx.x;
  if (b < BLOCKS) block_rates(b, y + b * N, ydot + b * N);
}

__global__ void jacobian_kernel(const double* y, double* values) {
  const size_t b = blockIdx.x * kThreads + threadIdx.x;
  if (b < BLOCKS) block_jacobian(b, y + b * N, values + b * NNZ);
}

static int rates(sunrealtype, N_Vector y, N_Vector ydot, void*) {
  rates_kernel<<<kGrid, kThreads>>>(N_VGetDeviceArrayPointer(y), N_VGetDeviceArrayPointer(ydot));
  return cudaGetLastError() == cudaSuccess ? 0 : -1;
}

static int jacobian(sunrealtype, N_Vector y, N_Vector, SUNMatrix J, void*, N_Vector, N_Vector,
                    N_Vector) {
  jacobian_kernel<<<kGrid, kThreads>>>(N_VGetDeviceArrayPointer(y), SUNMatrix_GpuSparse_Data(J));
  return cudaGetLastError() == cudaSuccess ? 0 : -1;
}

int main() {
  SUNContext context;
  CHECK(SUNContext_Create(SUN_COMM_NULL, &context));
  SUNMatrix A = SUNMatrix_GpuSparse(BLOCKS, N, rowptr, colind, SUNMEMTYPE_DEVICE, context);
  require(A != nullptr, "SUNMatrix_GpuSparse");

  N_Vector y = N_VNew_Cuda(BLOCKS * N, context);
  require(y != nullptr, "N_VNew_Cuda");
  set_initial_state(N_VGetHostArrayPointer_Cuda(y));
  N_VCopyToDevice_Cuda(y);

  SUNLinearSolver solver = SUNLinSol_GpuChol(y, A, context);
  require(solver != nullptr, "SUNLinSol_GpuChol");

  void* cvode = CVodeCreate(CV_BDF, context);
  CHECK(CVodeInit(cvode, rates, 0, y));
  CHECK(CVodeSStolerances(cvode, 1e-7, 1e-12));
  CHECK(CVodeSetLinearSolver(cvode, solver, A));
  CHECK(CVodeSetJacFn(cvode, jacobian));

  sunrealtype t = 0;
  CHECK(CVode(cvode, 40, y, &t, CV_NORMAL));
  N_VCopyFromDevice_Cuda(y);
  print_block(0, N_VGetHostArrayPointer_Cuda(y));
  print_block(BLOCKS - 1, N_VGetHostArrayPointer_Cuda(y));

  CVodeFree(&cvode);
  SUNLinSolFree(solver);
  SUNMatDestroy(A);
  N_VDestroy(y);
  SUNContext_Free(&context);
}
