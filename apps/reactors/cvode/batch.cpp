#include "reactors/cvode/batch.hpp"

#include <fmt/core.h>
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>

#include <algorithm>
#include <chrono>
#include <type_traits>
#include <utility>

#include "reactors/common/faults.hpp"
#include "reactors/common/tolerances.hpp"
#include "support/cvode.hpp"
#include "support/vector_fusion.hpp"

namespace sungpu::kinetics {

using support::check;
using support::own;

struct Batch::Stopwatches {
  Stopwatches(MemorySpace space, void* stream)
      : rates(support::make_stopwatch(space, stream)),
        jacobian(support::make_stopwatch(space, stream)),
        setup(support::make_stopwatch(space, stream)),
        solve(support::make_stopwatch(space, stream)) {}

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::unique_ptr<support::Stopwatch> rates, jacobian, setup, solve;
};

// The functions that SUNDIALS calls back.
struct Batch::Callbacks {
  template <class Work>
  static int timed(void* self, std::unique_ptr<support::Stopwatch> Stopwatches::*watch,
                   const Work& work) {
    Batch& batch = *static_cast<Batch*>(self);
    return batch.errors_.guard(support::kSolverFailed, [&] {
      if (!batch.stopwatches_) return work(batch);
      // Vector operations on the GPU are queued until somebody asks for a vector's array (see
      // support/vector_fusion.hpp). This call launches them before the stopwatch starts, so that
      // they count as CVODE's time and not as the callback's.
      support::data_of(batch.state());
      int code = 0;
      (*batch.stopwatches_.*watch)->time([&] { code = work(batch); });
      return code;
    });
  }

  static int rates(sunrealtype /*t*/, N_Vector y, N_Vector ydot, void* self) {
    return timed(self, &Stopwatches::rates, [&](const Batch& batch) {
      batch.chemistry_.rates(batch.cells(y), support::data_of(ydot));
      return 0;
    });
  }

  static int jacobian(sunrealtype /*t*/, N_Vector y, N_Vector /*ydot*/, SUNMatrix J, void* self,
                      N_Vector /*scratch1*/, N_Vector /*scratch2*/, N_Vector /*scratch3*/) {
    return timed(self, &Stopwatches::jacobian, [&](const Batch& batch) {
      const auto evaluate = batch.solver_kind_ == SolverKind::dense ? &Chemistry::dense_jacobian
                                                                    : &Chemistry::jacobian;
      (batch.chemistry_.*evaluate)(batch.cells(y), batch.system_.values_of(J));
      return 0;
    });
  }
};

using SolverOperations = std::remove_pointer_t<SUNLinearSolver_Ops>;

// Times the Setup and Solve of any linear solver, so that all solvers are measured alike. The timer
// replaces the solver's table of operations instead of wrapping the solver, so the solver's own
// library still recognises the object.
class Batch::SolverTimer : SolverOperations {
 public:
  SolverTimer(Batch& batch, SUNLinearSolver solver)
      : SolverOperations(*solver->ops), batch_(batch), solver_(solver), original_(solver->ops) {
    setup = [](SUNLinearSolver S, SUNMatrix A) {
      return Callbacks::timed(&of(S).batch_, &Stopwatches::setup, [&](Batch& timed) {
        const int code = of(S).original_->setup(S, A);
        timed.count_setup(code);
        return code;
      });
    };
    solve = [](SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, sunrealtype tol) {
      return Callbacks::timed(&of(S).batch_, &Stopwatches::solve, [&](const Batch&) {
        return of(S).original_->solve(S, A, x, b, tol);
      });
    };
    solver->ops = this;
  }
  SolverTimer(const SolverTimer&) = delete;
  SolverTimer& operator=(const SolverTimer&) = delete;
  ~SolverTimer() { solver_->ops = original_; }

 private:
  static SolverTimer& of(SUNLinearSolver S) { return *static_cast<SolverTimer*>(S->ops); }

  Batch& batch_;
  SUNLinearSolver solver_;
  SUNLinearSolver_Ops original_;
};

Batch::Batch(const Chemistry& chemistry, const Settings& settings,
             const std::vector<double>& states, const std::vector<double>& durations, Turn turn,
             std::vector<double> default_tolerances)
    : chemistry_(chemistry),
      count_(static_cast<int>(durations.size())),
      solver_kind_(settings.solver),
      difference_jacobian_(settings.difference_jacobian),
      relative_tolerance_(settings.relative_tolerance),
      absolute_tolerances_(std::move(default_tolerances)),
      stream_(chemistry.space(), turn.rank),
      stopwatches_(turn.alone || chemistry.space() == MemorySpace::host
                       ? std::make_unique<Stopwatches>(chemistry.space(), stream_.handle())
                       : nullptr),
      context_(support::make_context()),
      y_(stream_.make_vector(states, context())),
      time_scale_(stream_.make_vector(durations, context())),
      longest_duration_(*std::max_element(durations.begin(), durations.end())) {
  if constexpr (SUPPORT_HAVE_DEVICE) {
    if (chemistry.space() == MemorySpace::device) support::fuse_operations(y_.get());
  }
  if (!chemistry.model().signed_plogs.empty()) first_states_ = states;
  choose_tolerances(settings, states);
  use_worst_cell_norm();
  system_ = make_linear_system(settings.solver, chemistry.space(), chemistry.model().row_start,
                               chemistry.model().column, y_.get());
  cvode_ = support::make_cvode(Callbacks::rates, y_.get(), this, errors_);
  check(CVodeSetMaxHnilWarns(cvode_.get(), -1), "turn off warnings");
  set_tolerances();
  check(CVodeSetStopTime(cvode_.get(), 1), "set the end time");
  attach_solver(settings);
}

Batch::~Batch() = default;

void Batch::choose_tolerances(const Settings& settings, const std::vector<double>& states) {
  const Model& model = chemistry_.model();
  if (settings.absolute_tolerance)
    absolute_tolerances_.assign(count_, *settings.absolute_tolerance);
  if (absolute_tolerances_.empty()) absolute_tolerances_ = flow_tolerances(model, states, 0);
  if (!model.has_depleting_factors) return;
  trace_ =
      stream_.make_vector(trace_concentrations(model, states, absolute_tolerances_), context());
}

void Batch::set_tolerances() {
  const auto [least, most] =
      std::minmax_element(absolute_tolerances_.begin(), absolute_tolerances_.end());
  if (*least == *most) {
    check(CVodeSStolerances(cvode_.get(), relative_tolerance_, *least), "set the tolerances");
    return;
  }
  std::vector<double> by_unknown;
  for (const double tolerance : absolute_tolerances_) {
    by_unknown.insert(by_unknown.end(), chemistry_.model().size.unknowns(), tolerance);
  }
  // The vector is kept in a member although CVODE copies it. On a GPU the copy is only queued (see
  // support/vector_fusion.hpp), and may run after this function has returned.
  tolerance_vector_ = stream_.make_vector(by_unknown, context());
  check(CVodeSVtolerances(cvode_.get(), relative_tolerance_, tolerance_vector_.get()),
        "set the tolerances");
}

// Makes CVODE measure errors by the norm of the worst cell, instead of an average over all cells,
// so that every cell meets its tolerances. SUNGpuSparse_UseWorstBlockNorm reads only the number and
// size of the blocks from its matrix. A matrix without entries is therefore enough, whichever
// solver is in use.
void Batch::use_worst_cell_norm() {
  const int n = chemistry_.model().size.unknowns();
  const std::vector<sunindextype> no_entries(n + 1, 0);
  const support::Matrix shape = own(SUNMatrix_GpuSparseWithMemHelp(
      count_, n, no_entries.data(), nullptr, memory_type(chemistry_.space()), nullptr,
      stream_.handle(), context()));
  check(SUNGpuSparse_UseWorstBlockNorm(y_.get(), shape.get()));
}

void Batch::attach_solver(const Settings& settings) {
  SUNLinearSolver solver = system_.solver.get();
  SUNMatrix matrix = system_.matrix.get();
  const bool ours = solver_kind_ == SolverKind::gpuchol;
  if (ours) check(SUNLinSol_GpuChol_SetPrecision(solver, settings.precision));
  void* cvode = cvode_.get();
  if (ours && settings.fused_setup) {
    check(difference_jacobian_
              ? SUNLinSol_GpuChol_AttachCVodeDQ(cvode, solver, matrix, Callbacks::rates, nullptr)
              : SUNLinSol_GpuChol_AttachCVode(cvode, solver, matrix, Callbacks::jacobian));
  } else {
    check(CVodeSetLinearSolver(cvode, solver, matrix), "attach the solver");
    difference_jacobian_ ? check(SUNGpuJac_AttachCVode(cvode, matrix, Callbacks::rates, nullptr))
                         : check(CVodeSetJacFn(cvode, Callbacks::jacobian), "attach the Jacobian");
  }
  solver_timer_ = std::make_unique<SolverTimer>(*this, solver);
  if (chemistry_.model().has_depleting_factors) expect_corners();
}

// Configures CVODE for rates that have a sharp corner. Such rates arise if a reactant has an order
// below 1 (Factor::Form::depleting): their slope changes by many powers of ten when the reactant
// runs out or comes back.
//
// With an old Jacobian from the steep part, Newton's corrections would be tiny and would wrongly
// look converged. Every step therefore gets a new Jacobian. A step may also have to shrink many
// times to get past the corner, so CVODE is allowed more failures in one step.
void Batch::expect_corners() {
  constexpr int kMostFailuresInStep = 50;
  void* cvode = cvode_.get();
  check(CVodeSetLSetupFrequency(cvode, 1), "ask for a Setup in every step");
  check(CVodeSetJacEvalFrequency(cvode, 1), "ask for a Jacobian in every step");
  check(CVodeSetMaxErrTestFails(cvode, kMostFailuresInStep), "allow more failures");
  check(CVodeSetMaxConvFails(cvode, kMostFailuresInStep), "allow more failures");
}

// Updates the statistics after a SUNLinSolSetup that returned `code`. The solver is asked which
// precision it used, because it may fall back on double precision although single was requested.
void Batch::count_setup(int code) {
  if (solver_kind_ != SolverKind::gpuchol || code < 0) return;
  sunindextype repaired = 0;
  check(SUNLinSol_GpuChol_GetNumRepairedBlocks(system_.solver.get(), &repaired));
  setup_counts_.factored_blocks += count_;
  setup_counts_.repaired_blocks += repaired;
  if (code > 0) return;
  SUNGpuCholPrecision used = SUNGPUCHOL_DOUBLE;
  check(SUNLinSol_GpuChol_GetPrecisionUsed(system_.solver.get(), &used));
  if (used == SUNGPUCHOL_SINGLE) ++setup_counts_.single_setups;
}

Cells Batch::cells(N_Vector y) const {
  return {count_, support::data_of(y), support::data_of(time_scale_.get()), stream_.handle(),
          trace_ ? support::data_of(trace_.get()) : nullptr};
}

void Batch::step() {
  // This limit on the number of steps detects an integration that has stalled. An ignition takes a
  // few thousand steps, and in the worst case no two cells ignite at the same time.
  if (++steps_ > 100'000 + std::int64_t{5'000} * count_) {
    throw IntegrationError(fmt::format("the integration stalls at {:g} of the end time", time_));
  }
  const int code = CVode(cvode_.get(), 1, y_.get(), &time_, CV_ONE_STEP);
  errors_.rethrow();
  if (!chemistry_.model().signed_plogs.empty()) {
    // As a state approaches conditions in which a reaction's rate is negative, CVODE may take ever
    // smaller steps without giving up. Checking for a negative rate is slow, because it copies the
    // states to the host. It is therefore done only if CVODE has failed, or if the number of
    // convergence failures has doubled after the last check.
    long failures = 0;
    check(CVodeGetNumNonlinSolvConvFails(cvode_.get(), &failures), "read CVODE's counters");
    if (code < 0 || failures >= next_check_) check_for_negative_rates();
    if (failures >= next_check_) next_check_ = 2 * failures;
  }
  if (code == CV_LSETUP_FAIL || code == CV_LSOLVE_FAIL || code == CV_MEM_FAIL) {
    throw std::runtime_error("CVODE: " + errors_.message() + " " + SUNGpuSparse_LastError());
  }
  if (code < 0)
    throw IntegrationError("CVODE, with t in units of the end time: " + errors_.message());
  if (!finished()) prepare_for_next_step();
}

// Guards against wrong temperatures in very long steps.
//
// After an ignition, steps grow to 1e10 or more times the time scale of the fastest reactions. The
// exact Jacobian reflects that energy is conserved, but a slightly outdated one makes the energy
// look like a stiff component. Newton's method then does not correct the predictor's error in the
// energy. That error grows with the step, and can amount to hundreds of kelvins without CVODE
// noticing. A Jacobian is therefore reused only until the step has grown tenfold.
//
// With far longer steps, rounding causes the same error even with a new Jacobian. The states are
// therefore saved before such steps, and fetch() checks that atoms and energy have been conserved
// from then on.
void Batch::prepare_for_next_step() {
  constexpr double kMostGrowth = 10;
  constexpr double kShortStep = 1e-6;  // s
  constexpr long kAsUsual = 0;

  void* cvode = cvode_.get();
  double last = 0, next = 0;
  long jacobians = 0;
  check(CVodeGetLastStep(cvode, &last), "read CVODE's step");
  check(CVodeGetCurrentStep(cvode, &next), "read CVODE's step");
  check(CVodeGetNumJacEvals(cvode, &jacobians), "read CVODE's counters");
  const bool is_new = std::exchange(jacobians_, jacobians) != jacobians;
  least_step_with_jacobian_ = is_new ? last : std::min(least_step_with_jacobian_, last);

  const double seconds = next * longest_duration_;
  if (!chemistry_.model().has_depleting_factors) {
    const bool is_old = seconds > kShortStep && next > kMostGrowth * least_step_with_jacobian_;
    check(CVodeSetJacEvalFrequency(cvode, is_old ? 1 : kAsUsual), "ask for a Jacobian");
  }
  if (seconds < kShortStep) states_before_long_steps_.clear();
  if (seconds > kLongStep && states_before_long_steps_.empty()) {
    states_before_long_steps_ = support::values_of(y_.get());
  }
}

void Batch::check_for_negative_rates() const {
  const Model& model = chemistry_.model();
  // If a rate is NaN in the very first step, CVODE's state becomes NaN too, so the saved initial
  // states are checked instead.
  std::vector<double> states = first_states_;
  if (steps_ > 1) support::copy_out(y_.get(), states.data());
  for (std::size_t first = 0; first < states.size(); first += model.size.unknowns()) {
    const std::string fault = negative_rate(model, &states[first]);
    if (!fault.empty()) throw IntegrationError(fault);
  }
}

void Batch::fetch(std::vector<double>& states) const {
  const Model& model = chemistry_.model();
  const std::size_t n = model.size.unknowns();
  states.resize(count_ * n);
  support::copy_out(y_.get(), states.data());
  for (int cell = 0; cell < count_; ++cell) {
    std::string fault =
        unphysical_value(model, &states[cell * n], relative_tolerance_, absolute_tolerances_[cell]);
    if (fault.empty() && !states_before_long_steps_.empty()) {
      fault = broken_balance(model, &states_before_long_steps_[cell * n], &states[cell * n],
                             relative_tolerance_);
    }
    if (!fault.empty()) throw IntegrationError(fault);
  }
}

Statistics Batch::statistics() const {
  const auto counter = [&](int (*get)(void*, long*)) {
    long count = 0;
    check(get(cvode_.get(), &count), "read CVODE's counters");
    return count;
  };
  Statistics result = setup_counts_;
  result.batches = 1;
  result.steps = counter(CVodeGetNumSteps);
  result.newton_iterations = counter(CVodeGetNumNonlinSolvIters);
  result.setups = counter(CVodeGetNumLinSolvSetups);
  result.jacobians = counter(CVodeGetNumJacEvals);
  result.cell_steps = count_ * result.steps;
  result.cell_iterations = count_ * result.newton_iterations;
  result.cell_evaluations = count_ * counter(CVodeGetNumRhsEvals);
  if (difference_jacobian_) {
    long evaluations = 0;
    check(SUNGpuJac_GetCounts(system_.matrix.get(), nullptr, &evaluations));
    result.rates_for_jacobians = evaluations;
  }
  if (!stopwatches_) return result;
  result.rates_seconds = stopwatches_->rates->seconds();
  result.jacobian_seconds = stopwatches_->jacobian->seconds();
  result.setup_seconds = stopwatches_->setup->seconds();
  result.solve_seconds = stopwatches_->solve->seconds();
  result.seconds = support::seconds_since(stopwatches_->start);
  return result;
}

}  // namespace sungpu::kinetics
