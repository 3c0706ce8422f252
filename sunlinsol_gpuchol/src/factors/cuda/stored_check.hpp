// Checks factors that lie in device memory in the plan's layout. It serves the kernels that do not
// hold a whole block in registers or shared memory.
//
// This check does not form the border, which would take as long as a solve. If a block's rows are
// diagonally dominant, Varah's bound (1975) serves as its condition. Any other block is left
// unproven.
#pragma once

#include <memory>

#include "factors/cuda/kernel_pairs.hpp"

namespace sungpu::cuda {

// Takes kernels that compute the factors but write no status, and returns kernels that also check
// those factors and write every block's status. The plan and the structure must outlive the result.
std::unique_ptr<FactorKernels> with_stored_check(std::unique_ptr<FactorKernels> unchecked,
                                                 const symbolic::Plan& plan,
                                                 const Structure& structure);

}  // namespace sungpu::cuda
