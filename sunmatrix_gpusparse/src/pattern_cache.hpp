// Recent patterns, found by the caller's own description of them. These take and refuse what their
// namesakes in Pattern do. A pattern that is kept has a serial, and so its tables are kept too.
#pragma once

#include <memory>

#include "matrix/pattern.hpp"

namespace sungpu::cached {

std::shared_ptr<const Pattern> from_compressed(const Compressed& arrays);
std::shared_ptr<const Pattern> dense(sunindextype n);
std::shared_ptr<const Pattern> from_diagonals(sunindextype n, sunindextype count,
                                              const sunindextype* offsets);

}  // namespace sungpu::cached
