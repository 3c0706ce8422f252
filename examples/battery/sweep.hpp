// Constant-current discharges on the per-cell integrator, where every cell takes its own steps.
#pragma once

#include <sungpu/integrator.h>

#include <vector>

#include "battery/callbacks.hpp"
#include "core/buffer.hpp"
#include "support/chart.hpp"
#include "support/handles.hpp"
#include "support/memory_space.hpp"

namespace battery {

class Sweep {
 public:
  struct Results {
    std::vector<double> end_times;  // s; 0 for a cell that its current takes below the cut-off
    std::vector<double> states;     // at those times, cell after cell
  };

  // The model must outlive the sweep. There is one cell for each of the currents.
  Sweep(sungpu::MemorySpace space, const Model& model, std::vector<double> currents,
        SUNGpuMethod method = SUNGPU_BDF, Tolerances tolerances = {});
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;
  ~Sweep() = default;

  // Discharges every cell from open circuit to its cut-off. Throws if a cell fails.
  Results run();

  // Discharges the first cell again, and returns its voltage at even intervals up to `end_time`.
  std::vector<support::Chart::Point> first_curve(double end_time);

  SUNGpuIntegrator integrator() const { return integrator_.get(); }

 private:
  std::vector<int> advance(std::vector<double>& y, double end, SUNGpuPerCell per_cell);

  const Model& model_;
  std::vector<double> currents_;
  sungpu::Buffer<double> callback_currents_;
  sungpu::Buffer<sunindextype> callback_rowptr_;
  CallbackData callback_data_;
  support::Context context_ = support::make_context();
  support::Owned<SUNGpuIntegrator> integrator_;
};

}  // namespace battery
