// A vector layout as a caller names it.
#pragma once

#include <sunmatrix/sunmatrix_gpusparse.h>

#include "core/error.hpp"

namespace sungpu {

// Refuses a value that is no layout.
inline bool is_unknown_major(const SUNGpuSparseVectorLayout& layout) {
  const int value = unchecked_value(layout);
  require(value == SUNGPUSPARSE_BLOCK_MAJOR || value == SUNGPUSPARSE_UNKNOWN_MAJOR, value,
          " is not a SUNGpuSparseVectorLayout");
  return value == SUNGPUSPARSE_UNKNOWN_MAJOR;
}

}  // namespace sungpu
