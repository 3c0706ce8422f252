#include "reactors/integrators.hpp"

#include "reactors/cvode/integrator.hpp"
#include "reactors/per_cell/integrator.hpp"

namespace sungpu::kinetics {

const std::map<std::string, Method>& methods() {
  static const std::map<std::string, Method> kMethods{{"bdf", Method::bdf},
                                                      {"rodas3", Method::rodas3},
                                                      {"rodas4", Method::rodas4},
                                                      {"rodas5p", Method::rodas5p},
                                                      {"cvode", Method::cvode}};
  return kMethods;
}

std::unique_ptr<Integrator> make_integrator(const Chemistry& chemistry, const Settings& settings) {
  if (settings.method == Method::cvode)
    return std::make_unique<BatchIntegrator>(chemistry, settings);
  return std::make_unique<PerCellIntegrator>(chemistry, settings);
}

}  // namespace sungpu::kinetics
