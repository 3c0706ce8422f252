#include "integrator/functors/definitions.hpp"

namespace tests {

std::unique_ptr<FunctorModel> functor_on_cpu(Functor which, SUNContext context) {
  return functors::make<sungpu::CpuIntegrator>(which, context);
}

}  // namespace tests
