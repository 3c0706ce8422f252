// Kernels for blocks of any size: a thread block works through one block's supernodes in memory.
#pragma once

#include <memory>

#include "factors.hpp"

namespace sungpu::cuda {

std::unique_ptr<Factors> make_supernodal_factors(std::shared_ptr<const analysis::Plan> plan,
                                                 const Structure& structure);

}  // namespace sungpu::cuda
