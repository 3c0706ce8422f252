// Integrates one batch of reactors with one CVODE. The state stays in the chemistry's memory space
// throughout.
#pragma once

#include <cstdint>

#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "reactors/cvode/linear_system.hpp"
#include "support/integrator_errors.hpp"
#include "support/stopwatch.hpp"
#include "support/stream.hpp"

namespace kinetics {

struct Settings {
  double relative_tolerance = 1e-6;
  std::optional<double> absolute_tolerance;  // kmol/m^3; without it, each cell gets its own
  SolverKind solver = SolverKind::gpuchol;
  int batch_size = 0;       // the most cells that one CVODE integrates; 0 selects a default
  bool group_cells = true;  // whether a flow's cells are batched by their stiffness

  // The remaining settings apply only to SolverKind::gpuchol. `fused_setup` attaches the solver
  // with SUNLinSol_GpuChol_AttachCVode or its DQ variant, instead of CVodeSetLinearSolver.
  SUNGpuCholPrecision precision = SUNGPUCHOL_DOUBLE;
  bool fused_setup = true;
  bool difference_jacobian = false;  // use finite differences instead of the analytic Jacobian
};

// Counts and times, summed over batches.
struct Statistics {
  Statistics& operator+=(const Statistics& other);

  std::int64_t batches = 0, steps = 0, newton_iterations = 0, setups = 0, jacobians = 0;
  // Steps and Newton iterations, with each batch's count multiplied by its number of cells.
  std::int64_t cell_steps = 0, cell_iterations = 0;
  std::int64_t single_setups = 0;  // Setups that gave single-precision factors
  std::int64_t factored_blocks = 0, repaired_blocks = 0;  // over all Setups; gpuchol only
  // How often a whole batch's rates were evaluated for finite-difference Jacobians.
  std::int64_t rates_for_jacobians = 0;

  // The times are all zero if several batches ran on one GPU at once. The time measured for one
  // batch's kernel would then include other batches' kernels.
  double seconds = 0, rates_seconds = 0, jacobian_seconds = 0, setup_seconds = 0, solve_seconds = 0;
};

// Says how a batch shares the CPU or GPU with other batches.
struct Turn {
  int rank = 0;  // on a GPU, a batch with a lower number has a higher priority
  bool alone = true;
};

// Thrown when the problem cannot be integrated, as opposed to a failure of the machine.
struct IntegrationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Batch {
 public:
  // Sets up one CVODE for the cells, with a CUDA stream of its own on a GPU.
  //
  // Cell c is integrated for durations[c] seconds, but the integrator's time goes from 0 to 1 for
  // all cells. If the durations are chosen well, the cells therefore need their small steps at the
  // same time.
  //
  // The absolute tolerance is the one in `settings`, if it has one. Otherwise cell c uses
  // default_tolerances[c]. If that vector is empty, each tolerance is derived from the cell's
  // density.
  Batch(const Chemistry& chemistry, const Settings& settings, const std::vector<double>& states,
        const std::vector<double>& durations, Turn turn = {},
        std::vector<double> default_tolerances = {});
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch();

  bool finished() const { return time_ >= 1; }
  double time() const { return time_; }
  void step();

  // Copies the states to the host. Throws IntegrationError if one is not physical.
  void fetch(std::vector<double>& states) const;

  N_Vector state() const { return y_.get(); }
  const support::Stream& stream() const { return stream_; }
  SUNContext context() const { return context_.get(); }
  Statistics statistics() const;

 private:
  struct Stopwatches;
  struct Callbacks;
  class SolverTimer;

  void choose_tolerances(const Settings& settings, const std::vector<double>& states);
  void use_worst_cell_norm();
  void set_tolerances();
  void check_for_negative_rates() const;
  void attach_solver(const Settings& settings);
  void expect_corners();
  void prepare_for_next_step();
  void count_setup(int code);
  Cells cells(N_Vector y) const;

  const Chemistry& chemistry_;
  int count_;
  SolverKind solver_kind_;
  bool difference_jacobian_;
  double relative_tolerance_;
  std::vector<double> absolute_tolerances_;  // by cell
  support::Stream stream_;
  std::unique_ptr<Stopwatches> stopwatches_;  // null if the batch shares a GPU

  support::Context context_;
  support::IntegratorErrors errors_{context_.get()};
  support::Vector y_, time_scale_;
  support::Vector tolerance_vector_;  // null if all cells have the same absolute tolerance
  support::Vector trace_;  // the array for Cells::trace; null if the model does not need it
  LinearSystem system_;
  std::unique_ptr<SolverTimer> solver_timer_;
  std::shared_ptr<void> cvode_;

  double time_ = 0;
  std::int64_t steps_ = 0;
  Statistics setup_counts_;  // only the members that count_setup() updates

  double longest_duration_;
  long jacobians_ = 0;
  double least_step_with_jacobian_ = 0;
  // The states that prepare_for_next_step() saves when the steps grow long. Empty until then.
  std::vector<double> states_before_long_steps_;

  // These two members serve check_for_negative_rates(). They are used only if the model has a
  // reaction whose rate can become negative.
  std::vector<double> first_states_;
  long next_check_ = 16;  // the count of Newton failures at which the rates are next checked
};

// CUDA loads a library or a kernel at its first use, which can take longer than advancing all cells
// of a flow. To keep that loading out of the timings, this function triggers it in advance, by
// taking one CVODE step with one cell.
void warm_up(const Chemistry& chemistry, const Settings& settings);

}  // namespace kinetics
