// Compiles a model with NVRTC, and loads and launches the result.
#include <cudaTypedefs.h>
#include <nvrtc.h>

#include <vector>

#include "core/cuda/calls.hpp"
#include "native/gpu.hpp"

namespace sungpu::python::gpu {
namespace {

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) fail(Fault::external, "NVRTC failed: ", nvrtcGetErrorString(result));
}

// The driver's codes are those of the runtime.
void check(CUresult result, const char* action) {
  cuda::check(static_cast<cudaError_t>(result), action);
}

template <class Function>
Function driver(const char* name) {
  return reinterpret_cast<Function>(cuda::driver_function(name));
}

// Returns one of a program's results, given the two functions that tell its size and copy it.
template <class Size, class Copy>
std::string result_of(nvrtcProgram program, Size get_size, Copy copy) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  check(copy(program, bytes.data()));
  return bytes;
}

}  // namespace

int compiler_version() {
  int major = 0, minor = 0;
  check(nvrtcVersion(&major, &minor));
  return 100 * major + minor;
}

std::string compile(const std::string& source, const std::string& folder, int architecture) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "model.cu", 0, nullptr, nullptr));
  const std::shared_ptr<_nvrtcProgram> owner(program,
                                             [](nvrtcProgram own) { nvrtcDestroyProgram(&own); });
  const std::string target = "--gpu-architecture=sm_" + std::to_string(architecture);
  const std::string path = "--include-path=" + folder;
  std::vector options{"--std=c++17", "--device-as-default-execution-space", target.c_str(),
                      path.c_str()};
  if (compiler_version() >= 1201) options.push_back("--split-compile=4");  // threads
  const int count = static_cast<int>(options.size());
  if (nvrtcCompileProgram(program, count, options.data()) != NVRTC_SUCCESS) {
    fail(Fault::external, "NVRTC could not compile the model: ",
         result_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog));
  }
  return result_of(program, nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

std::shared_ptr<void> load(const char* code) {
  static const auto load_data = driver<PFN_cuLibraryLoadData_v12000>("cuLibraryLoadData");
  static const auto unload = driver<PFN_cuLibraryUnload_v12000>("cuLibraryUnload");
  CUlibrary library = nullptr;
  check(load_data(&library, code, nullptr, nullptr, 0, nullptr, nullptr, 0), "load the model");
  return {library, unload};
}

void* find_kernel(void* loaded, const std::string& name) {
  static const auto find = driver<PFN_cuLibraryGetKernel_v12000>("cuLibraryGetKernel");
  CUkernel kernel = nullptr;
  check(find(&kernel, static_cast<CUlibrary>(loaded), name.c_str()), "find the model's kernel");
  return kernel;
}

void launch(void* kernel, Grid grid, void* stream, void** arguments) {
  static const auto start = driver<PFN_cuLaunchKernel_v4000>("cuLaunchKernel");
  check(start(static_cast<CUfunction>(kernel), grid.thread_blocks, grid.rows_of_blocks, 1,
              grid.threads, 1, 1, 0, static_cast<CUstream>(stream), arguments, nullptr),
        "launch the model's kernel");
}

}  // namespace sungpu::python::gpu
