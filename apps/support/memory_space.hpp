// Vectors on the host or on the GPU, behind one interface, so that callers need no CUDA header.
#pragma once

#include <string>
#include <vector>

#include "core/memory_space.hpp"
#include "support/handles.hpp"

namespace support {

using sungpu::MemorySpace;

// Returns the reason why vectors cannot be made on a GPU here, or an empty string if they can.
std::string why_no_device();

// Returns the memory space for "auto", "cuda" or "cpu". Throws if "cuda" is not available.
MemorySpace memory_space_named(const std::string& backend);

// Names the back end for a summary, as in "cuda (NVIDIA H100 80GB HBM3)".
std::string describe(MemorySpace space);

// Returns one line about a SUNLinSol_GpuChol's last Setup: its method, the number of entries in its
// factors, its kernel and its memory.
std::string describe(SUNLinearSolver solver);

Vector make_vector(MemorySpace space, const std::vector<double>& values, SUNContext context);

// Returns the array that kernels work on. For a CUDA vector this is the array on the device.
double* data_of(N_Vector vector);

// These functions copy values from the host into a vector, and from a vector to the host. For a
// CUDA vector, each waits until the vector's stream has finished.
void set_values(N_Vector vector, const std::vector<double>& values);
std::vector<double> values_of(N_Vector vector);

}  // namespace support
