#include "support/place.hpp"

#include <stdexcept>

#if SUPPORT_HAVE_DEVICE
#include <cuda_runtime_api.h>
#include <nvector/nvector_cuda.h>
#endif

namespace support {

#if SUPPORT_HAVE_DEVICE

std::string why_no_device() {
  return SUNGpuSparse_DeviceAvailable() != 0 ? "" : "CUDA finds no GPU with a working driver";
}

std::string describe(Place place) {
  if (place == Place::host) return "cpu";
  int device = 0;
  cudaDeviceProp properties{};
  check(cudaGetDevice(&device), "name the current GPU");
  check(cudaGetDeviceProperties(&properties, device), "query the GPU");
  return std::string("cuda (") + properties.name + ")";
}

Vector make_vector(Place place, const std::vector<double>& values, SUNContext context) {
  if (place == Place::host) return make_host_vector(values, context);
  Vector vector =
      own(N_VNew_Cuda(static_cast<sunindextype>(values.size()), context), "a CUDA vector");
  std::copy(values.begin(), values.end(), N_VGetHostArrayPointer_Cuda(vector.get()));
  N_VCopyToDevice_Cuda(vector.get());
  return vector;
}

#else

std::string why_no_device() { return "this build has no CUDA, or its SUNDIALS no CUDA vector"; }

std::string describe(Place /*place*/) { return "cpu"; }

Vector make_vector(Place place, const std::vector<double>& values, SUNContext context) {
  if (place == Place::device) throw std::runtime_error(why_no_device());
  return make_host_vector(values, context);
}

#endif

Place place_named(const std::string& backend) {
  if (backend == "cpu") return Place::host;
  const std::string obstacle = why_no_device();
  if (obstacle.empty()) return Place::device;
  if (backend == "auto") return Place::host;
  throw std::runtime_error("the cuda back end is not available: " + obstacle);
}

double* data_of(N_Vector vector) {
  return N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA ? N_VGetDeviceArrayPointer(vector)
                                                      : N_VGetArrayPointer(vector);
}

std::vector<double> values_of(N_Vector vector) {
#if SUPPORT_HAVE_DEVICE
  if (N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA) N_VCopyFromDevice_Cuda(vector);
#endif
  const double* host = N_VGetArrayPointer(vector);
  return {host, host + N_VGetLength(vector)};
}

}  // namespace support
