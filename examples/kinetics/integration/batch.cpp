#include "kinetics/integration/batch.hpp"

#include <cvode/cvode.h>

#include "support/text.hpp"

namespace kinetics {

using support::check;
using support::own;

Statistics& Statistics::operator+=(const Statistics& other) {
  batches += other.batches;
  steps += other.steps;
  newton_iterations += other.newton_iterations;
  setups += other.setups;
  jacobians += other.jacobians;
  seconds += other.seconds;
  rates_seconds += other.rates_seconds;
  jacobian_seconds += other.jacobian_seconds;
  setup_seconds += other.setup_seconds;
  solve_seconds += other.solve_seconds;
  return *this;
}

// What SUNDIALS calls.
struct Batch::Callbacks {
#if SUNDIALS_VERSION_MAJOR >= 7
  static constexpr int kFatal = SUN_ERR_EXT_FAIL;
#else
  static constexpr int kFatal = SUNLS_PACKAGE_FAIL_UNREC;
#endif

  template <class Work>
  static int timed(void* self, std::unique_ptr<support::Stopwatch> Batch::*watch,
                   const Work& work) {
    Batch& batch = *static_cast<Batch*>(self);
    return batch.relay_.guard(kFatal, [&] {
      int code = 0;
      (batch.*watch)->time([&] { code = work(batch); });
      return code;
    });
  }

  static int rates(sunrealtype /*t*/, N_Vector y, N_Vector ydot, void* self) {
    return timed(self, &Batch::rates_time_, [&](const Batch& batch) {
      batch.chemistry_.rates(batch.cells(y), support::data_of(ydot));
      return 0;
    });
  }

  static int jacobian(sunrealtype /*t*/, N_Vector y, N_Vector /*ydot*/, SUNMatrix J, void* self,
                      N_Vector /*scratch1*/, N_Vector /*scratch2*/, N_Vector /*scratch3*/) {
    return timed(self, &Batch::jacobian_time_, [&](const Batch& batch) {
      batch.chemistry_.jacobian(batch.cells(y), batch.system_.values_of(J));
      return 0;
    });
  }

  // A linear solver that only times the real one, so that every kind is measured alike.
  static support::LinearSolver make_timed_solver(Batch& owner) {
    support::LinearSolver timer = own(SUNLinSolNewEmpty(owner.context()), "a linear solver");
    timer->content = &owner;
    timer->ops->gettype = [](SUNLinearSolver) { return SUNLINEARSOLVER_DIRECT; };
    timer->ops->initialize = [](SUNLinearSolver S) {
      return SUNLinSolInitialize(static_cast<Batch*>(S->content)->system_.solver.get());
    };
    timer->ops->setup = [](SUNLinearSolver S, SUNMatrix A) {
      return timed(S->content, &Batch::setup_time_, [&](const Batch& batch) {
        return SUNLinSolSetup(batch.system_.solver.get(), A);
      });
    };
    timer->ops->solve = [](SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                           sunrealtype tol) {
      return timed(S->content, &Batch::solve_time_, [&](const Batch& batch) {
        return SUNLinSolSolve(batch.system_.solver.get(), A, x, b, tol);
      });
    };
    timer->ops->free = [](SUNLinearSolver S) {
      SUNLinSolFreeEmpty(S);
      return 0;
    };
    return timer;
  }
};

void Batch::FreeCvode::operator()(void* memory) const { CVodeFree(&memory); }

Batch::Batch(const Chemistry& chemistry, const Settings& settings,
             const std::vector<double>& states, const std::vector<double>& durations)
    : chemistry_(chemistry),
      count_(static_cast<int>(durations.size())),
      rates_time_(support::make_stopwatch(chemistry.place())),
      jacobian_time_(support::make_stopwatch(chemistry.place())),
      setup_time_(support::make_stopwatch(chemistry.place())),
      solve_time_(support::make_stopwatch(chemistry.place())),
      context_(support::make_context()),
      y_(support::make_vector(chemistry.place(), states, context())),
      time_scale_(support::make_vector(chemistry.place(), durations, context())),
      system_(make_linear_system(settings.solver, chemistry.place(), chemistry.model().row_start,
                                 chemistry.model().column, y_.get())),
      timed_solver_(Callbacks::make_timed_solver(*this)) {
  use_worst_cell_norm();
  start_cvode(settings);
}

// The norm takes only its shape from the matrix, so an empty one serves whichever solver runs.
void Batch::use_worst_cell_norm() {
  const int n = chemistry_.model().size.unknowns();
  const std::vector<sunindextype> no_entries(n + 1, 0);
  const support::Matrix shape = own(SUNMatrix_GpuSparse(
      count_, n, no_entries.data(), nullptr, support::memory_type(chemistry_.place()), context()));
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
  check(CVodeSetLinearSolver(cvode, timed_solver_.get(), system_.matrix.get()),
        "attach the solver");
  check(CVodeSetJacFn(cvode, Callbacks::jacobian), "attach the Jacobian");
  check(CVodeSetStopTime(cvode, 1), "set the end time");
}

Cells Batch::cells(N_Vector y) const {
  return {count_, support::data_of(y), support::data_of(time_scale_.get())};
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
  result.rates_seconds = rates_time_->seconds();
  result.jacobian_seconds = jacobian_time_->seconds();
  result.setup_seconds = setup_time_->seconds();
  result.solve_seconds = solve_time_->seconds();
  result.seconds = support::seconds_since(start_);
  return result;
}

}  // namespace kinetics
