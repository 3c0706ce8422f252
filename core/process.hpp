// Facts about the running process that limit the use of CUDA and OpenMP.
#pragma once

namespace sungpu {

// Whether this process is a child of fork(), made after the library was loaded.
bool is_forked() noexcept;

// The number of OpenMP threads, up to `wanted`, that can safely be used. OpenMP ends the process if
// it cannot start a thread. In a child of fork(), OpenMP hangs, because it waits for threads that
// only the parent has. This function therefore returns 1 in such a child.
int usable_threads(int wanted) noexcept;

}  // namespace sungpu
