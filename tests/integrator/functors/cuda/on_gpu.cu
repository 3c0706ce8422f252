#include "integrator/functors/definitions.hpp"

namespace tests {

std::unique_ptr<FunctorModel> functor_on_gpu(Functor which, SUNContext context) {
  return functors::make<sungpu::GpuIntegrator>(which, context);
}

}  // namespace tests
