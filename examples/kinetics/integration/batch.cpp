#include "kinetics/integration/batch.hpp"

#include <cvode/cvode.h>
#include <sunlinsol/sunlinsol_gpuchol_cvode.h>

#include <chrono>
#include <type_traits>

#include "support/text.hpp"
#include "support/vector_fusion.hpp"

namespace kinetics {

using support::check;
using support::own;

Statistics& Statistics::operator+=(const Statistics& other) {
  batches += other.batches;
  steps += other.steps;
  newton_iterations += other.newton_iterations;
  setups += other.setups;
  jacobians += other.jacobians;
  cell_steps += other.cell_steps;
  cell_iterations += other.cell_iterations;
  single_setups += other.single_setups;
  rates_for_jacobians += other.rates_for_jacobians;
  seconds += other.seconds;
  rates_seconds += other.rates_seconds;
  jacobian_seconds += other.jacobian_seconds;
  setup_seconds += other.setup_seconds;
  solve_seconds += other.solve_seconds;
  return *this;
}

struct Batch::Stopwatches {
  Stopwatches(support::Place place, void* stream)
      : rates(support::make_stopwatch(place, stream)),
        jacobian(support::make_stopwatch(place, stream)),
        setup(support::make_stopwatch(place, stream)),
        solve(support::make_stopwatch(place, stream)) {}

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::unique_ptr<support::Stopwatch> rates, jacobian, setup, solve;
};

// What SUNDIALS calls.
struct Batch::Callbacks {
  template <class Work>
  static int timed(void* self, std::unique_ptr<support::Stopwatch> Stopwatches::*watch,
                   const Work& work) {
    Batch& batch = *static_cast<Batch*>(self);
    return batch.relay_.guard(support::kSolverFailed, [&] {
      if (!batch.stopwatches_) return work(batch);
      support::data_of(batch.state());  // launches the fused operations, which are CVODE's time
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

// Times a solver of any kind, so that all are measured alike. It stands in for the solver's table
// of operations rather than for the solver, which so stays the object that its own library knows.
class Batch::SolverTimer : SolverOperations {
 public:
  SolverTimer(Batch& batch, SUNLinearSolver solver)
      : SolverOperations(*solver->ops), batch_(batch), solver_(solver), original_(solver->ops) {
    setup = [](SUNLinearSolver S, SUNMatrix A) {
      return Callbacks::timed(&of(S).batch_, &Stopwatches::setup, [&](Batch& timed) {
        const int code = of(S).original_->setup(S, A);
        if (code == 0) timed.count_precision();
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

void Batch::FreeCvode::operator()(void* memory) const { CVodeFree(&memory); }

Batch::Batch(const Chemistry& chemistry, const Settings& settings,
             const std::vector<double>& states, const std::vector<double>& durations, Turn turn)
    : chemistry_(chemistry),
      count_(static_cast<int>(durations.size())),
      solver_kind_(settings.solver),
      difference_jacobian_(settings.difference_jacobian),
      stream_(chemistry.place(), turn.rank),
      stopwatches_(turn.alone || chemistry.place() == support::Place::host
                       ? std::make_unique<Stopwatches>(chemistry.place(), stream_.handle())
                       : nullptr),
      context_(support::make_context()),
      y_(stream_.make_vector(states, context())),
      time_scale_(stream_.make_vector(durations, context())) {
  if constexpr (SUPPORT_HAVE_DEVICE) {
    if (chemistry.place() == support::Place::device) support::fuse_operations(y_.get());
  }
  use_worst_cell_norm();
  system_ = make_linear_system(settings.solver, chemistry.place(), chemistry.model().row_start,
                               chemistry.model().column, y_.get());
  start_cvode(settings);
  attach_solver(settings);
}

Batch::~Batch() = default;

// The norm takes only its shape from the matrix, so an empty one serves whichever solver runs.
void Batch::use_worst_cell_norm() {
  const int n = chemistry_.model().size.unknowns();
  const std::vector<sunindextype> no_entries(n + 1, 0);
  const support::Matrix shape = own(SUNMatrix_GpuSparseWithMemHelp(
      count_, n, no_entries.data(), nullptr, support::memory_type(chemistry_.place()), nullptr,
      stream_.handle(), context()));
  check(SUNGpuSparse_UseWorstBlockNorm(y_.get(), shape.get()));
}

void Batch::start_cvode(const Settings& settings) {
  cvode_.reset(CVodeCreate(CV_BDF, context()));
  void* cvode = cvode_.get();
  check(cvode == nullptr ? -1 : 0, "create CVODE");

#if SUNDIALS_VERSION_MAJOR < 7
  check(CVodeSetErrHandlerFn(cvode, support::Relay::keep, &relay_), "set an error handler");
#endif
  check(CVodeSetMaxHnilWarns(cvode, -1), "turn off warnings");
  check(CVodeInit(cvode, Callbacks::rates, 0, y_.get()), "allocate CVODE's vectors");
  check(CVodeSetUserData(cvode, this), "set CVODE's user data");
  check(CVodeSStolerances(cvode, settings.relative_tolerance, settings.absolute_tolerance),
        "set the tolerances");
  check(CVodeSetStopTime(cvode, 1), "set the end time");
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
}

// After a Setup. The solver falls back on double precision where it has to.
void Batch::count_precision() {
  if (solver_kind_ != SolverKind::gpuchol) return;
  SUNGpuCholPrecision used = SUNGPUCHOL_DOUBLE;
  check(SUNLinSol_GpuChol_GetPrecisionUsed(system_.solver.get(), &used));
  if (used == SUNGPUCHOL_SINGLE) ++single_setups_;
}

Cells Batch::cells(N_Vector y) const {
  return {count_, support::data_of(y), support::data_of(time_scale_.get()), stream_.handle()};
}

void Batch::step() {
  // An ignition takes some thousand steps, and at worst no two cells share any.
  if (++steps_ > 100'000 + std::int64_t{5'000} * count_) {
    throw IntegrationError(
        support::concat("the integration stalls at ", time_, " of the end time"));
  }
  const int code = CVode(cvode_.get(), 1, y_.get(), &time_, CV_ONE_STEP);
  relay_.rethrow();
  if (code == CV_LSETUP_FAIL || code == CV_LSOLVE_FAIL || code == CV_MEM_FAIL) {
    throw std::runtime_error(
        support::concat("CVODE: ", relay_.message(), " ", SUNGpuSparse_LastError()));
  }
  if (code < 0)
    throw IntegrationError("CVODE, with t in units of the end time: " + relay_.message());
}

Statistics Batch::statistics() const {
  const auto counter = [&](int (*get)(void*, long*)) {
    long count = 0;
    check(get(cvode_.get(), &count), "read CVODE's counters");
    return count;
  };
  Statistics result;
  result.batches = 1;
  result.steps = counter(CVodeGetNumSteps);
  result.newton_iterations = counter(CVodeGetNumNonlinSolvIters);
  result.setups = counter(CVodeGetNumLinSolvSetups);
  result.jacobians = counter(CVodeGetNumJacEvals);
  result.cell_steps = count_ * result.steps;
  result.cell_iterations = count_ * result.newton_iterations;
  result.single_setups = single_setups_;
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

void warm_up(const Chemistry& chemistry, const Settings& settings) {
  if (chemistry.place() == support::Place::host) return;
  std::vector<double> state(chemistry.model().size.species, 1e-6);
  state.push_back(1000);
  try {
    Batch(chemistry, settings, state, {1e-12}).step();
  } catch (const IntegrationError&) {
    return;  // the cell is made up, and the user's may fare better
  }
}

}  // namespace kinetics
