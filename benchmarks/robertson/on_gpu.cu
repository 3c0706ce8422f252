#include <sungpu/integrator.hpp>

#include "model.hpp"

namespace bench {

void with_gpu_integrator(const double* constants, SUNContext context,
                         const std::function<void(SUNGpuIntegrator)>& use) {
  use(sungpu::GpuIntegrator<3>(RobertsonRates{constants}, RobertsonJacobian{constants}, context));
}

}  // namespace bench
