#include "core/cuda/launch.cuh"
#include "core/vector_data.hpp"

#if SUNGPU_HAVE_NVECTOR_CUDA
#include <nvector/nvector_cuda.h>
#endif

namespace sungpu::cuda {
namespace {

// Returns the stream of a SUNDIALS CUDA vector, and nothing for other vectors. SUNDIALS has no
// getter for the stream, but the field is public, and reading it does not require linking SUNDIALS'
// CUDA vector library.
std::optional<void*> own_stream([[maybe_unused]] N_Vector vector) {
#if SUNGPU_HAVE_NVECTOR_CUDA
  if (vector->ops->nvgetvectorid != nullptr && N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA) {
    return *static_cast<N_VectorContent_Cuda>(vector->content)->stream_exec_policy->stream();
  }
#endif
  return std::nullopt;
}

}  // namespace

VectorData classify(N_Vector vector, double* pointer, const char* name, const Executor& executor) {
  cudaPointerAttributes memory{};
  if (executor.on_device() || has_device()) {
    check(cudaPointerGetAttributes(&memory, pointer), "classify a vector's memory");
  }
  if (memory.type != cudaMemoryTypeDevice && memory.type != cudaMemoryTypeManaged) {
    // Pinned memory is treated as host memory. Kernels on the vector's stream may still be using
    // that memory, so we wait for those kernels before the host touches it.
    const std::optional<void*> stream =
        memory.type == cudaMemoryTypeHost ? own_stream(vector) : std::nullopt;
    if (stream)
      check(cudaStreamSynchronize(static_cast<cudaStream_t>(*stream)), "finish a vector's work");
    return {pointer, false, std::nullopt};
  }
  require(executor.on_device(), name, " is in device memory, but the matrix is in host memory; ",
          "create the matrix with SUNMEMTYPE_DEVICE");
  require(memory.type == cudaMemoryTypeManaged || memory.device == executor.device(), name,
          " is on device ", memory.device, ", but the matrix is on device ", executor.device());
  return {pointer, true, own_stream(vector)};
}

}  // namespace sungpu::cuda
