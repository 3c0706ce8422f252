// Vectors on the host or on the GPU, behind one interface, so that callers need no CUDA header.
#pragma once

#include <string>
#include <vector>

#include "core/memory_space.hpp"
#include "support/handles.hpp"

namespace support {

using sungpu::MemorySpace;

// Why vectors cannot be made on a GPU here; empty if they can.
std::string why_no_device();

// The place for "auto", "cuda" or "cpu". Throws if "cuda" is not to be had.
MemorySpace memory_space_named(const std::string& backend);

// As in "cuda (NVIDIA H100 80GB HBM3)".
std::string describe(MemorySpace space);

// Method, fill, kernel and memory of a GpuChol's last Setup.
std::string describe(SUNLinearSolver solver);

Vector make_vector(MemorySpace space, const std::vector<double>& values, SUNContext context);

// The array that kernels work on: a CUDA vector's is on the device.
double* data_of(N_Vector vector);

// These wait for the vector's stream.
void set_values(N_Vector vector, const std::vector<double>& values);
std::vector<double> values_of(N_Vector vector);

}  // namespace support
