// Runs the vector operations of an integrator in few kernels.
//
// A step of CVODE has some fifty elementwise operations, and normally each costs a kernel launch
// and a pass over memory. Here they are only queued, until somebody asks for a vector's array or
// for a norm. One kernel then performs all queued operations, and it reads and writes each vector
// at most once.
#pragma once

#include "support/memory_space.hpp"

namespace support {

// Makes a CUDA vector and its future clones queue their operations. Only one thread at a time may
// use these vectors, and they support only the operations that CVODE needs.
//
// The array that data_of() returns is up to date only until the next operation on any of these
// vectors; after that, call data_of() again. This function is defined only in a build with CUDA
// vectors.
void fuse_operations(N_Vector vector);

}  // namespace support
