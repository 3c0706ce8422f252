// A triangular solve on the GPU. It solves the leaves (runs of levels; see blocking.hpp) one after
// the other, each with the method that was chosen for it.
#pragma once

#include "iterative/triangular/backend.hpp"

namespace sungpu::cuda {

std::unique_ptr<triangular::Sweep> make_sweep(const std::shared_ptr<Executor>& executor,
                                              const triangular::Schedule& schedule,
                                              triangular::BlockingRules rules);

}  // namespace sungpu::cuda
