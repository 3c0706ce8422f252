// The check of factors/factor_check.hpp, for factors that are stored in device memory in the layout
// of symbolic/plan.hpp. It is used with the kernels that do not hold a whole block in registers or
// shared memory. row_measures.cuh says how it bounds the condition number.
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
