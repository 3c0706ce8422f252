// One batch of reactors in one CVODE. Its state stays in the chemistry's place throughout.
#pragma once

#include <cstdint>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "kinetics/integration/linear_system.hpp"
#include "kinetics/model/chemistry.hpp"
#include "support/relay.hpp"
#include "support/stopwatch.hpp"

namespace kinetics {

struct Settings {
  double relative_tolerance = 1e-6;
  double absolute_tolerance = 1e-15;  // kmol/m^3; ignition hangs on radicals this scarce
  SolverKind solver = SolverKind::gpuchol;
  int batch_size = 0;       // the most cells that share a step; 0 leaves it to the job
  bool group_cells = true;  // of a flow on the CPU, by their stiffness
};

// Sums over batches.
struct Statistics {
  Statistics& operator+=(const Statistics& other);

  std::int64_t batches = 0, steps = 0, newton_iterations = 0, setups = 0, jacobians = 0;
  double seconds = 0, rates_seconds = 0, jacobian_seconds = 0, setup_seconds = 0, solve_seconds = 0;
};

// CVODE gave up on the problem; the machine is fine.
struct IntegrationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Batch {
 public:
  // Each cell is to run for its own duration. The integrator's time goes from 0 to 1 for all, so
  // cells whose durations suit them pass through their hard phases together.
  Batch(const Chemistry& chemistry, const Settings& settings, const std::vector<double>& states,
        const std::vector<double>& durations);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() = default;

  bool finished() const { return time_ >= 1; }
  double time() const { return time_; }
  void step();

  N_Vector state() const { return y_.get(); }
  SUNContext context() const { return context_.get(); }
  Statistics statistics() const;

 private:
  struct FreeCvode {
    void operator()(void* memory) const;
  };
  struct Callbacks;

  void use_worst_cell_norm();
  void start_cvode(const Settings& settings);
  Cells cells(N_Vector y) const;

  const Chemistry& chemistry_;
  int count_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::unique_ptr<support::Stopwatch> rates_time_, jacobian_time_, setup_time_, solve_time_;

  support::Context context_;
  support::Relay relay_{context_.get()};
  support::Vector y_, time_scale_;
  LinearSystem system_;
  support::LinearSolver timed_solver_;
  std::unique_ptr<void, FreeCvode> cvode_;

  double time_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace kinetics
