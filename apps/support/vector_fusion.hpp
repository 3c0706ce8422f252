// Runs the vector operations of an integrator in few kernels.
//
// A step of CVODE is some fifty elementwise operations, each a launch and a pass over memory. Here
// they are only noted, until somebody asks for a vector's array or for a norm. One kernel then does
// all that were noted, and reads and writes each vector at most once.
#pragma once

#include "support/memory_space.hpp"

namespace support {

// Applies to a CUDA vector and its future clones, which one thread at a time may use. They keep
// only the operations that CVODE needs. An address from data_of holds up-to-date values until the
// next operation on any of them. Defined only in a build with CUDA vectors.
void fuse_operations(N_Vector vector);

}  // namespace support
