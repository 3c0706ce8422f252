// What the module needs of CUDA. Only a build with CUDA defines these functions.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/executor.hpp"

namespace sungpu::python::gpu {

int current_device();
std::shared_ptr<Executor> make_executor(int device);

// Returns the compute capability, such as 90.
int architecture(int device);

// Returns NVRTC's release, such as 1300.
int compiler_version();

// Returns the machine code of CUDA C++ whose headers lie in a folder. It needs no GPU.
std::string compile(const std::string& source, const std::string& folder, int architecture);

// Loads machine code, which stays loaded while the result lives.
std::shared_ptr<void> load(const char* code);
void* find_kernel(void* loaded, const std::string& name);

struct Grid {
  unsigned thread_blocks, rows_of_blocks, threads;
};
void launch(void* kernel, Grid grid, void* stream, void** arguments);

// Queues a kernel that stores a 64-bit hash of `count` values in the device's memory.
void fingerprint(Executor& executor, const double* values, std::int64_t count,
                 unsigned long long* hash);

}  // namespace sungpu::python::gpu
