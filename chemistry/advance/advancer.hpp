// Advances the caller's cells: loads each chunk, integrates it, and stores the results.
//
// Under BDF, a gas's cells with short time steps get the approximate Jacobian, and the others the
// exact one. Each kind has its own integrator and its own pass over a chunk, so that the choice for
// one cell does not depend on the time steps of the others.
#pragma once

#include <array>
#include <memory>

#include "chemistry/advance/chunks.hpp"
#include "chemistry/advance/models.hpp"
#include "chemistry/advance/settings.hpp"
#include "chemistry/model/callbacks.hpp"

namespace sungpu::kinetics {

class Advancer {
 public:
  // All arguments must outlive this object.
  Advancer(Models& models, Chunks& chunks, SUNContext context)
      : models_(models), chunks_(chunks), context_(context) {}

  // Returns the statistics. `duration` is the time step of cells without their own.
  SUNGpuStatistics advance(const AdvanceSettings& settings, ReactorKind kind,
                           const CallerArrays& arrays, double duration);

  // The caller must say when the method, the tolerances, the limit on steps or that on memory have
  // changed.
  void note_new_settings();
  void set_stream(void* stream);

 private:
  // An integrator, and what its callbacks need.
  struct Engine {
    Engine(const Chemistry& own, SUNContext context)
        : chemistry(own), callbacks(own), integrator(callbacks.make_integrator(context)) {}

    const Chemistry& chemistry;
    Callbacks callbacks;
    OwnedIntegrator integrator;
    bool is_configured = false;
    double largest_tolerance = 0;  // see Pass
    long long bytes = 0;
  };

  class Call;

  const Chemistry& chemistry_for(ReactorKind kind, Durations durations);
  Engine& engine_for(const AdvanceSettings& settings, ReactorKind kind, Durations durations);
  void configure(Engine& engine, const AdvanceSettings& settings, Durations durations) const;

  Models& models_;
  Chunks& chunks_;
  SUNContext context_;
  std::array<std::unique_ptr<Engine>, 2> engines_;  // for short time steps, and for any
};

}  // namespace sungpu::kinetics
