// Integrates reactors with the library's per-cell integrator, in which every cell takes its own
// steps.
#pragma once

#include <sungpu/integrator.h>

#include <cstddef>
#include <vector>

#include "chemistry/model/callbacks.hpp"
#include "reactors/common/integrator.hpp"
#include "reactors/common/settings.hpp"
#include "reactors/common/steepest_rise.hpp"
#include "reactors/per_cell/run.hpp"
#include "support/handles.hpp"

namespace sungpu::kinetics {

class PerCellIntegrator final : public Integrator {
 public:
  PerCellIntegrator(const Chemistry& chemistry, const Settings& settings);

  // The error that this throws is a CellError, for the first cell that has failed.
  Statistics advance(std::vector<double>& states, double duration,
                     const Progress& progress) override;
  Ignitions advance_each(std::vector<double>& states, double duration,
                         const Progress& progress) override;
  Ignitions ignite(const std::vector<Case>& cases, int curve_samples,
                   const Progress& progress) override;
  void warm_up() override;

 private:
  // The integrator's user data, with what the event needs besides the chemistry.
  struct IgnitionCallbacks : Callbacks {
    explicit IgnitionCallbacks(const Chemistry& own) : Callbacks(own), chemistry(own) {}

    const Chemistry& chemistry;
    Buffer<double> time_scales, thresholds;
    Buffer<SteepestRise> rises;
  };

  SUNGpuIntegrator handle() const { return integrator_.get(); }
  static int ignition_event(const SUNGpuWork* work, void* self);

  Run prepare_flow_step(std::vector<double>& states, double duration);
  void set_traces(const std::vector<double>& states, const std::vector<double>& tolerances);
  void ignite_part(const std::vector<Case>& cases, std::size_t first, std::size_t end,
                   int curve_samples, const Progress& progress, Ignitions& result);

  const Chemistry& chemistry_;
  Settings settings_;
  std::shared_ptr<Executor> executor_;
  IgnitionCallbacks callbacks_;
  Buffer<double> traces_;
  support::Context context_ = support::make_context();
  OwnedIntegrator integrator_;
};

}  // namespace sungpu::kinetics
