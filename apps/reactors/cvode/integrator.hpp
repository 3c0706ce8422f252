// Integrates reactors with CVODE, in batches whose cells share their steps.
#pragma once

#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "reactors/common/integrator.hpp"
#include "reactors/common/settings.hpp"

namespace sungpu::kinetics {

class BatchIntegrator final : public Integrator {
 public:
  // Throws if the solver in `settings` cannot work where `chemistry` does.
  BatchIntegrator(const Chemistry& chemistry, const Settings& settings);

  Statistics advance(std::vector<double>& states, double duration,
                     const Progress& progress) override;
  Ignitions advance_each(std::vector<double>& states, double duration,
                         const Progress& progress) override;
  Ignitions ignite(const std::vector<Case>& cases, int curve_samples,
                   const Progress& progress) override;
  void warm_up() override;

 private:
  const Chemistry& chemistry_;
  Settings settings_;
};

}  // namespace sungpu::kinetics
