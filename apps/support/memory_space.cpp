#include "support/memory_space.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <stdexcept>

#include "core/executor.hpp"

#if SUPPORT_HAVE_DEVICE
#include <nvector/nvector_cuda.h>

#include "core/cuda/calls.hpp"
#endif

namespace support {

#if SUPPORT_HAVE_DEVICE

std::string why_no_device() {
  if (SUNGpuSparse_DeviceAvailable() != 0) return "";
  if (!sungpu::cuda::has_device()) return "CUDA finds no GPU with a working driver";
  const std::string error = SUNGpuSparse_LastError();
  return error.substr(error.find(' ') + 1);  // drops the function name that starts the message
}

std::string describe(MemorySpace space) {
  if (space == MemorySpace::host) return "cpu";
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, sungpu::cuda::current_device()), "query the GPU");
  return std::string("cuda (") + properties.name + ")";
}

Vector make_vector(MemorySpace space, const std::vector<double>& values, SUNContext context) {
  if (space == MemorySpace::host) return make_host_vector(values, context);
  Vector vector =
      own(N_VNew_Cuda(static_cast<sunindextype>(values.size()), context), "a CUDA vector");
  set_values(vector.get(), values);
  return vector;
}

#else

std::string why_no_device() { return "this build has no CUDA, or its SUNDIALS no CUDA vector"; }

std::string describe(MemorySpace /*space*/) { return "cpu"; }

Vector make_vector(MemorySpace space, const std::vector<double>& values, SUNContext context) {
  if (space == MemorySpace::device) throw std::runtime_error(why_no_device());
  return make_host_vector(values, context);
}

#endif

MemorySpace memory_space_named(const std::string& backend) {
  if (backend == "cpu") return MemorySpace::host;
  const std::string obstacle = why_no_device();
  if (obstacle.empty()) return MemorySpace::device;
  if (backend != "auto")
    throw std::runtime_error("the cuda back end is not available: " + obstacle);
#if SUPPORT_HAVE_DEVICE
  if (sungpu::cuda::has_device())
    std::fprintf(stderr, "note: running on the CPU, since %s\n", obstacle.c_str());
#endif
  return MemorySpace::host;
}

std::string describe(SUNLinearSolver solver) {
  constexpr std::array kMethods{"", "Cholesky", "LDLT", "LU"};
  SUNGpuCholMethod method = SUNGPUCHOL_AUTO;
  const char* kernel = nullptr;
  std::size_t entries = 0;
  std::size_t bytes = 0;
  check(SUNLinSol_GpuChol_GetMethodUsed(solver, &method));
  check(SUNLinSol_GpuChol_GetKernelName(solver, &kernel));
  check(SUNLinSol_GpuChol_GetFactorEntries(solver, &entries));
  check(SUNLinSol_GpuChol_GetMemoryBytes(solver, &bytes));
  sunindextype repaired = 0;
  check(SUNLinSol_GpuChol_GetNumRepairedBlocks(solver, &repaired));
  return fmt::format("{} with {} factor entries; {}; {:.3g} MB{}", kMethods[method], entries,
                     kernel, 1e-6 * static_cast<double>(bytes),
                     repaired > 0 ? fmt::format("; {} repaired with row exchanges", repaired) : "");
}

double* data_of(N_Vector vector) {
  return N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA ? N_VGetDeviceArrayPointer(vector)
                                                      : N_VGetArrayPointer(vector);
}

void set_values(N_Vector vector, const std::vector<double>& values) {
  std::copy(values.begin(), values.end(), N_VGetArrayPointer(vector));
#if SUPPORT_HAVE_DEVICE
  if (N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA) N_VCopyToDevice_Cuda(vector);
#endif
}

std::vector<double> values_of(N_Vector vector) {
  // This call must precede the copy. If the vector queues its operations (see vector_fusion.hpp),
  // asking for its array launches them; otherwise the copy would get old values.
  const double* host = N_VGetArrayPointer(vector);
#if SUPPORT_HAVE_DEVICE
  if (N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA) N_VCopyFromDevice_Cuda(vector);
#endif
  return {host, host + N_VGetLength(vector)};
}

}  // namespace support
