// An integrator with its model, driven from vectors on the host whichever back end does the work.
#pragma once

#include <sungpu/integrator.h>

#include <functional>
#include <memory>
#include <vector>

#include "core/buffer.hpp"
#include "integrator/harness/model.hpp"
#include "support/handles.hpp"

namespace tests {

// Where and how an integration runs.
struct Scheme {
  bool on_device() const { return memory == SUNMEMTYPE_DEVICE; }

  SUNMemoryType memory;
  SUNGpuMethod method;
};

enum class Jacobian { analytic, differences, found_pattern };

// The inputs of a call, cell after cell. An empty array is not passed.
struct Cells {
  Values y;
  Values parameters{};  // all 0 if empty
  Values t0{}, t1{}, step{}, atol_scale{}, doses{};
  Values outputs{};  // what the array holds before the call; kUnwritten if empty
  std::vector<int> skip{};
};

// Returns cells that all start from one state, each with its own parameter.
Cells cells_from(const Values& state, const Values& parameters);

// What every array of an Outcome holds before the call.
inline constexpr int kUnwritten = -777;

// The results of a call, cell after cell.
struct Outcome {
  // Returns the results of some of the cells.
  Outcome of(const std::vector<int>& cells) const;

  int code = 0;
  Values y, t_reached, step, outputs, event_times;
  std::vector<int> status, evaluations;
  SUNGpuStatistics statistics{};

  std::vector<int> seen_evaluations;  // as the right-hand side counted them
  int forbidden_cells = 0;            // see forbid()
  long heap_allocations = 0;
};

class Integration {
 public:
  Integration(const Scheme& scheme, const Model& model, Jacobian jacobian = Jacobian::analytic);
  Integration(const Scheme& scheme, const Model& model, Jacobian jacobian, const Csr& pattern);
  Integration(const Integration&) = delete;
  Integration& operator=(const Integration&) = delete;
  ~Integration();

  SUNGpuIntegrator get() const { return integrator_; }

  // These call the setter of the same name, and throw if it fails.
  void set_tolerances(double rtol, double atol) const;
  void set_step_limits(double min_step, double max_step) const;
  void set_non_negative(const std::vector<int>& flags) const;
  void set_stops(const Values& times, const Values& doses = {}) const;
  void set_output_times(const Values& times);
  void set_events(const std::vector<Formula>& functions, const std::vector<SUNGpuEvent>& events,
                  int records = 1);
  void set_sensitivities(const std::vector<Formula>& dfdp,
                         const std::vector<Formula>& jacobian_derivatives,
                         const Values& scales = {});
  void set_array_memory(SUNMemoryType memory);
  void set_layout(SUNGpuSparseVectorLayout layout);

  Outcome advance(const Cells& cells, double t0, double t1);
  Csr pattern() const;

  // If set, this runs at the start of every callback. A result other than 0 fails the callback.
  std::function<int(const SUNGpuWork&)> before_callback;

 private:
  // A listing in the back end's memory.
  struct Function {
    sungpu::Buffer<int> starts;
    sungpu::Buffer<Instruction> code;
  };

  Function load(const Listing& listing) const;
  int evaluate(const Function& function, const SUNGpuWork& work) const;
  template <Function Integration::*function>
  static int callback(const SUNGpuWork* work, void* self);

  support::Context context_ = support::make_context();
  std::shared_ptr<sungpu::Executor> executor_, array_executor_;
  Function rates_, jacobian_, events_, dfdp_, jacobian_derivatives_;
  sungpu::Buffer<double> parameters_;
  sungpu::Buffer<Tally> tallies_;
  std::size_t n_, output_times_ = 0, event_records_ = 0;
  bool unknown_major_ = false;
  SUNGpuIntegrator integrator_ = nullptr;
};

}  // namespace tests
