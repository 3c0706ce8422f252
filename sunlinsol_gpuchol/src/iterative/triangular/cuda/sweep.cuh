// A triangular solve on the GPU: one leaf after the other, each by its method.
#pragma once

#include "iterative/triangular/backend.hpp"

namespace sungpu::cuda {

std::unique_ptr<triangular::Sweep> make_sweep(const std::shared_ptr<Executor>& executor,
                                              const triangular::Schedule& schedule,
                                              triangular::BlockingRules rules);

}  // namespace sungpu::cuda
