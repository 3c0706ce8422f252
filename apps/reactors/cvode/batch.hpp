// Integrates one batch of reactors with one CVODE. The state stays in the chemistry's memory space
// throughout.
#pragma once

#include <cstdint>

#include <memory>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "reactors/common/integrator.hpp"
#include "reactors/cvode/linear_system.hpp"
#include "support/integrator_errors.hpp"
#include "support/stopwatch.hpp"
#include "support/stream.hpp"

namespace sungpu::kinetics {

// Says how a batch shares the CPU or GPU with other batches.
struct Turn {
  int rank = 0;  // on a GPU, a batch with a lower number has a higher priority
  bool alone = true;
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
  support::Vector trace_;  // the array for CellData::trace; null if the model does not need it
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

}  // namespace sungpu::kinetics
