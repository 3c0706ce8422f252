// What the user has set, on the host, and its copy where the work runs.
#pragma once

#include <sungpu/integrator.h>

#include <cstddef>
#include <vector>

#include "integrator/engine.hpp"
#include "integrator/equations.hpp"

namespace sungpu::integrator {

// Every value has been checked by its setter in api.cpp.
struct Settings {
  SUNGpuMethod method = SUNGPU_BDF;
  double rtol = 1e-6;
  std::vector<double> atol;
  std::vector<bool> in_error_norm, non_negative;
  double least_step = 0, most_step = 0;
  int most_steps = 500'000;
  bool autonomous = false;
  bool offers_rows = false;  // see <sungpu/cell/result_rows.hpp>
  int most_jacobian_age = 50;
  double most_jacobian_growth = 1000;
  Precision precision = Precision::full;

  std::vector<double> output_times, stop_times, doses;
  std::vector<int> event_direction, event_is_terminal;
  std::vector<int> event_unknowns;  // those that the functions read, which may be all
  int event_records = 1;

  int parts() const { return 1 + static_cast<int>(sensitivity_scales.size()); }
  std::vector<double> sensitivity_scales;  // one for each sensitivity
  bool has_couplings = false;
};

// Returns the sizes of a slot, and how its matrices are factored.
Design design_for(const Settings& settings, const Equations& equations, const Pattern& user_pattern,
                  std::shared_ptr<Executor> executor);

// The part of a Job that follows from the settings and the equations.
class JobTables {
 public:
  // Reuses the memory of the previous tables if it is large enough.
  void update(const Settings& settings, const Equations& equations, const Pattern& user_pattern,
              const std::shared_ptr<Executor>& executor);

  const Job& job() const { return job_; }
  std::size_t bytes() const { return memory_.bytes(); }

 private:
  Job job_{};
  Buffer<std::byte> memory_;
};

}  // namespace sungpu::integrator
