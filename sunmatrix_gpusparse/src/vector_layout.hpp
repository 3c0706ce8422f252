// Validation of a SUNGpuSparseVectorLayout that comes from a C caller.
#pragma once

#include <sunmatrix/sunmatrix_gpusparse.h>

#include "core/error.hpp"

namespace sungpu {

// Whether the layout is unknown-major. It refuses a value that is neither of the two layouts.
inline bool is_unknown_major(const SUNGpuSparseVectorLayout& layout) {
  const int value = unchecked_value(layout);
  require(value == SUNGPUSPARSE_BLOCK_MAJOR || value == SUNGPUSPARSE_UNKNOWN_MAJOR, value,
          " is not a SUNGpuSparseVectorLayout");
  return value == SUNGPUSPARSE_UNKNOWN_MAJOR;
}

}  // namespace sungpu
