// Kernels for small blocks: each value is read once, stays on the chip, and is written once.
#pragma once

#include <memory>

#include "factors.hpp"

namespace sungpu::cuda {

// Null if a block does not fit on the chip.
std::unique_ptr<Factors> make_tiled_factors(const std::shared_ptr<const analysis::Plan>& plan,
                                            const Structure& structure);

}  // namespace sungpu::cuda
