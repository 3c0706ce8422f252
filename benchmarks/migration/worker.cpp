#include "worker.hpp"

#include <nvector/nvector_cuda.h>

#include <algorithm>
#include <chrono>

#include "support/cvode.hpp"

namespace migration {
namespace {

using support::check;
using support::own;

constexpr double kRelativeTolerance = 1e-6;
constexpr double kAbsoluteTolerance = 1e-15;  // kmol/m^3

// SUNDIALS passes no user data to a linear solver's Setup and Solve, so the callbacks find their
// Worker through this pointer.
thread_local Worker* this_thread_worker = nullptr;

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  steps += other.steps;
  setups += other.setups;
  solves += other.solves;
  setup_seconds += other.setup_seconds;
  solve_seconds += other.solve_seconds;
  making_seconds += other.making_seconds;
  return *this;
}

struct Worker::Callbacks {
  template <class Body>
  static int run(const Body& body) {
    Worker& worker = *this_thread_worker;
    return worker.errors_.guard(support::kSolverFailed, [&] { return body(worker); });
  }

  template <class Call>
  static int timed(support::Stopwatch& watch, long& calls, const Call& call) {
    int code = 0;
    watch.time([&] { code = call(); });
    ++calls;
    return code;
  }

  static int rates(sunrealtype /*t*/, N_Vector y, N_Vector ydot, void* /*data*/) {
    return run([&](const Worker& worker) {
      worker.chemistry_.rates(worker.cells(y), N_VGetDeviceArrayPointer(ydot));
      return 0;
    });
  }

  static int jacobian(sunrealtype /*t*/, N_Vector y, N_Vector /*ydot*/, SUNMatrix J, void* /*data*/,
                      N_Vector /*scratch1*/, N_Vector /*scratch2*/, N_Vector /*scratch3*/) {
    return run([&](const Worker& worker) {
      worker.chemistry_.jacobian(worker.cells(y), SUNMatrix_cuSparse_Data(J));
      return 0;
    });
  }

  static int setup(SUNLinearSolver S, SUNMatrix A) {
    return run([&](Worker& worker) {
      return timed(*worker.setup_watch_, worker.tally_.setups,
                   [&] { return SUNLinSolSetup_cuSolverSp_batchQR(S, A); });
    });
  }

  static int solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b, sunrealtype tol) {
    return run([&](Worker& worker) {
      return timed(*worker.solve_watch_, worker.tally_.solves,
                   [&] { return SUNLinSolSolve_cuSolverSp_batchQR(S, A, x, b, tol); });
    });
  }
};

Worker::Worker(const kinetics::Chemistry& chemistry, int cells)
    : chemistry_(chemistry),
      cells_(cells),
      batch_qr_(chemistry.model().row_start, chemistry.model().column, stream()),
      time_scale_(make_vector(std::vector<double>(cells, 1).data(), cells)),
      setup_watch_(support::make_stopwatch(sungpu::MemorySpace::device, stream())),
      solve_watch_(support::make_stopwatch(sungpu::MemorySpace::device, stream())) {}

Tally Worker::advance(double* states, double duration) {
  this_thread_worker = this;
  tally_ = {};
  tally_.setup_seconds = -setup_watch_->seconds();
  tally_.solve_seconds = -solve_watch_->seconds();
  const support::Vector y = make_vector(states, cells_ * chemistry_.model().size.unknowns());

  auto start = std::chrono::steady_clock::now();
  support::Matrix A = batch_qr_.make_matrix(cells_, context_.get());
  support::LinearSolver solver = batch_qr_.make_solver(y.get(), A.get());
  solver->ops->setup = Callbacks::setup;
  solver->ops->solve = Callbacks::solve;
  tally_.making_seconds += support::seconds_since(start);

  integrate(y.get(), solver.get(), A.get(), duration);
  N_VCopyFromDevice_Cuda(y.get());
  std::copy_n(N_VGetHostArrayPointer_Cuda(y.get()), N_VGetLength(y.get()), states);

  start = std::chrono::steady_clock::now();
  solver.reset();
  A.reset();
  tally_.making_seconds += support::seconds_since(start);
  tally_.setup_seconds += setup_watch_->seconds();
  tally_.solve_seconds += solve_watch_->seconds();
  return tally_;
}

support::Vector Worker::make_vector(const double* values, int length) const {
  support::Vector y = own(N_VNewWithMemHelp_Cuda(length, SUNFALSE, arena_.helper(), context_.get()),
                          "a CUDA vector");
  constexpr int kThreads = 256;
  SUNCudaThreadDirectExecPolicy elementwise(kThreads, stream());
  SUNCudaBlockReduceAtomicExecPolicy reduction(kThreads, 0, stream());
  check(N_VSetKernelExecPolicy_Cuda(y.get(), &elementwise, &reduction), "set a stream");
  std::copy_n(values, length, N_VGetHostArrayPointer_Cuda(y.get()));
  N_VCopyToDevice_Cuda(y.get());
  return y;
}

void Worker::integrate(N_Vector y, SUNLinearSolver solver, SUNMatrix A, double duration) {
  const std::shared_ptr<void> owner = support::make_cvode(Callbacks::rates, y, nullptr, errors_);
  void* cvode = owner.get();
  check(CVodeSStolerances(cvode, kRelativeTolerance, kAbsoluteTolerance), "set the tolerances");
  check(CVodeSetLinearSolver(cvode, solver, A), "attach the solver");
  check(CVodeSetJacFn(cvode, Callbacks::jacobian), "attach the Jacobian");
  check(CVodeSetMaxNumSteps(cvode, 100'000), "limit the steps");

  double t = 0;
  const int code = CVode(cvode, duration, y, &t, CV_NORMAL);
  errors_.rethrow();
  if (code < 0) throw std::runtime_error("CVODE failed: " + errors_.message());
  check(CVodeGetNumSteps(cvode, &tally_.steps), "count the steps");
}

kinetics::Cells Worker::cells(N_Vector y) const {
  return {cells_, N_VGetDeviceArrayPointer(y), N_VGetDeviceArrayPointer(time_scale_.get()),
          stream()};
}

}  // namespace migration
