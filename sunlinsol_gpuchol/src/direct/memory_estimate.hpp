// Estimates the memory of a matrix and its solver, without allocating it.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <cstdint>

#include "matrix/pattern.hpp"

namespace sungpu {

// Makes a matrix and its factors on an executor that only pretends to allocate, and adds up their
// bytes.
SUNGpuCholMemory estimate_memory(Pattern pattern, std::int64_t blocks, int device,
                                 SUNGpuCholMethod method);

}  // namespace sungpu
