// What the library must know of the process that it runs in.
#pragma once

namespace sungpu {

// Whether this process is a child of fork(), made after the library was loaded.
bool is_forked() noexcept;

// How many of `wanted` threads OpenMP can start. It ends the process where it cannot, and hangs in
// a child of fork(), which does not inherit the threads that it has started before.
int usable_threads(int wanted) noexcept;

}  // namespace sungpu
