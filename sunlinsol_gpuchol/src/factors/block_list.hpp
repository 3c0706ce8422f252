// The blocks of a batch that a kernel works on.
#pragma once

#include <cstdint>

#include "core/portability.hpp"

namespace sungpu {

// A list lies where the kernel runs, and so does its length. The host knows only the bound `most`,
// which gives the size to launch. Without arrays, the list is 0, 1, ..., most - 1.
struct BlockList {
  SUNGPU_HOST_DEVICE int size() const { return count != nullptr ? *count : most; }
  SUNGPU_HOST_DEVICE bool ends_before(std::int64_t k) const { return k >= size(); }
  SUNGPU_HOST_DEVICE std::int64_t operator[](std::int64_t k) const {
    return blocks != nullptr ? blocks[k] : k;
  }

  int most = 0;
  const int* count = nullptr;
  const int* blocks = nullptr;
};

}  // namespace sungpu
