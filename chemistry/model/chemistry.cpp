#include "chemistry/model/chemistry.hpp"

#include <stdexcept>

namespace kinetics {

std::unique_ptr<Chemistry> make_chemistry(const Model& model, sungpu::MemorySpace space) {
  if (space == sungpu::MemorySpace::host) return make_cpu_chemistry(model);
  if constexpr (sungpu::kHaveCuda) return make_cuda_chemistry(model);
  throw std::runtime_error("this build has no CUDA back end");
}

}  // namespace kinetics
