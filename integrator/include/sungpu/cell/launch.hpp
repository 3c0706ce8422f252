// How <sungpu/integrator.hpp> gives the library a function that integrates whole cells. The library
// still checks the arguments, copies host arrays, reports progress and keeps the statistics.
#pragma once

#include <sungpu/integrator.h>

#include <sungpu/cell/problem.hpp>

namespace sungpu::cell {

// On the GPU it queues a kernel, and returns a cudaError_t. On the CPU it does the work, and
// several threads call it at once.
using Launcher = int (*)(const Launch* launch, void* stream, void* user_data);

}  // namespace sungpu::cell

// `size` is sizeof(Launch), by which the library refuses the headers of most other releases.
extern "C" {
int SUNGpuIntegrator_SetLauncher(SUNGpuIntegrator g, sungpu::cell::Launcher launcher, size_t size);
}
