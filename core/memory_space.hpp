// The choice between host and device memory, for C++ code that calls the C interface.
#pragma once

#include <sundials/sundials_memory.h>

namespace sungpu {

enum class MemorySpace { host, device };

inline SUNMemoryType memory_type(MemorySpace space) {
  return space == MemorySpace::device ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST;
}

}  // namespace sungpu
