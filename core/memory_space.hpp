// Where data lives and work runs, for the C++ code above the C interface.
#pragma once

#include <sundials/sundials_memory.h>

namespace sungpu {

enum class MemorySpace { host, device };

inline SUNMemoryType memory_type(MemorySpace space) {
  return space == MemorySpace::device ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST;
}

}  // namespace sungpu
