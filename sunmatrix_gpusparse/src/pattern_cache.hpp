// A cache of recent patterns, which are looked up by the caller's arrays. Each function accepts and
// refuses the same arguments as the function of the same name in Pattern. A cached pattern gets a
// serial number (core/serial.hpp), which allows the kernels' tables for that pattern to be cached
// too.
#pragma once

#include <memory>

#include "matrix/pattern.hpp"

namespace sungpu::cached {

std::shared_ptr<const Pattern> from_compressed(const Compressed& arrays);
std::shared_ptr<const Pattern> dense(sunindextype rows, sunindextype columns);
std::shared_ptr<const Pattern> from_diagonals(sunindextype n, sunindextype count,
                                              const sunindextype* offsets);

}  // namespace sungpu::cached
