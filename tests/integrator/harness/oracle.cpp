#include "integrator/harness/oracle.hpp"

#include <cvode/cvode.h>
#include <ida/ida.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#include <memory>

#include "support/handles.hpp"

namespace tests {
namespace {

constexpr long kOracleSteps = 2'000'000;

class Oracle {
 public:
  Oracle(const Problem& problem, double parameter)
      : problem_(problem),
        parameter_(parameter),
        pattern_(problem.model.pattern()),
        rates_(problem.model.rates),
        jacobian_(problem.model.jacobian(pattern_)),
        state_(support::make_host_vector(problem.start, context_.get())),
        matrix_(SUNDenseMatrix(problem.model.n(), problem.model.n(), context_.get())),
        solver_(SUNLinSol_Dense(state_.get(), matrix_.get(), context_.get())) {}

  OracleRun run_cvode(double rtol, double atol, bool by_differences) {
    const std::shared_ptr<void> owner(CVodeCreate(CV_BDF, context_.get()),
                                      [](void* memory) { CVodeFree(&memory); });
    void* cvode = owner.get();
    CVodeInit(cvode, rates, 0, state_.get());
    CVodeSetUserData(cvode, this);
    CVodeSStolerances(cvode, rtol, atol);
    CVodeSetLinearSolver(cvode, solver_.get(), matrix_.get());
    CVodeSetJacFn(cvode, by_differences ? nullptr : jacobian);
    CVodeSetMaxNumSteps(cvode, kOracleSteps);
    CVodeSetStopTime(cvode, problem_.times.back());
    OracleRun run =
        collect([&](double time) { return CVode(cvode, time, state_.get(), &time, CV_NORMAL); });
    CVodeGetNumRhsEvals(cvode, &run.evaluations);
    return run;
  }

  OracleRun run_ida(double rtol, double atol, bool by_differences) {
    const support::Vector slope = support::make_host_vector(problem_.start_slope, context_.get());
    const std::shared_ptr<void> owner(IDACreate(context_.get()),
                                      [](void* memory) { IDAFree(&memory); });
    void* ida = owner.get();
    IDAInit(ida, residual, 0, state_.get(), slope.get());
    IDASetUserData(ida, this);
    IDASStolerances(ida, rtol, atol);
    IDASetLinearSolver(ida, solver_.get(), matrix_.get());
    IDASetJacFn(ida, by_differences ? nullptr : residual_jacobian);
    IDASetMaxNumSteps(ida, kOracleSteps);
    IDASetMaxErrTestFails(ida, 50);
    IDASetMaxConvFails(ida, 50);
    IDASetStopTime(ida, problem_.times.back());
    OracleRun run = collect([&](double time) {
      return IDASolve(ida, time, &time, state_.get(), slope.get(), IDA_NORMAL);
    });
    IDAGetNumResEvals(ida, &run.evaluations);
    return run;
  }

 private:
  template <class Advance>
  OracleRun collect(const Advance& advance_to) const {
    OracleRun run;
    const double* state = N_VGetArrayPointer(state_.get());
    for (const double time : problem_.times) {
      if (advance_to(time) < 0) return {};
      run.outputs.insert(run.outputs.end(), state, state + problem_.model.n());
    }
    return run;
  }

  double evaluate(const Listing& listing, sunindextype k, double time, N_Vector state) const {
    const double* values = N_VGetArrayPointer(state);
    int forbidden = 0;
    return listing.program().evaluate(
        static_cast<int>(k), time, [&](int i) { return values[i]; }, parameter_, forbidden);
  }

  // Calls visit(row, column, position) for each entry.
  template <class Visit>
  static void for_each_entry(const Csr& matrix, const Visit& visit) {
    for (std::size_t i = 0; i + 1 < matrix.rowptr.size(); ++i) {
      for (sunindextype k = matrix.rowptr[i]; k < matrix.rowptr[i + 1]; ++k) {
        visit(i, matrix.colind[k], k);
      }
    }
  }

  static int rates(double time, N_Vector state, N_Vector result, void* data) {
    const auto& self = *static_cast<Oracle*>(data);
    for (int i = 0; i < self.problem_.model.n(); ++i) {
      N_VGetArrayPointer(result)[i] = self.evaluate(self.rates_, i, time, state);
    }
    return 0;
  }

  static int jacobian(double time, N_Vector state, N_Vector /*rates*/, SUNMatrix result, void* data,
                      N_Vector /*work*/, N_Vector /*work*/, N_Vector /*work*/) {
    const auto& self = *static_cast<Oracle*>(data);
    for_each_entry(self.pattern_, [&](std::size_t i, sunindextype j, sunindextype k) {
      SUNDenseMatrix_Column(result, j)[i] = self.evaluate(self.jacobian_, k, time, state);
    });
    return 0;
  }

  // The residual is f(t, y) - M y'.
  static int residual(double time, N_Vector state, N_Vector slope, N_Vector result, void* data) {
    rates(time, state, result, data);
    const Csr& mass = static_cast<Oracle*>(data)->problem_.model.mass;
    for_each_entry(mass, [&](std::size_t i, sunindextype j, sunindextype k) {
      N_VGetArrayPointer(result)[i] -= mass.values[k] * N_VGetArrayPointer(slope)[j];
    });
    return 0;
  }

  static int residual_jacobian(double time, double shift, N_Vector state, N_Vector /*slope*/,
                               N_Vector /*residual*/, SUNMatrix result, void* data,
                               N_Vector /*work*/, N_Vector /*work*/, N_Vector /*work*/) {
    jacobian(time, state, nullptr, result, data, nullptr, nullptr, nullptr);
    const Csr& mass = static_cast<Oracle*>(data)->problem_.model.mass;
    for_each_entry(mass, [&](std::size_t i, sunindextype j, sunindextype k) {
      SUNDenseMatrix_Column(result, j)[i] -= shift * mass.values[k];
    });
    return 0;
  }

  const Problem& problem_;
  double parameter_;
  Csr pattern_;
  Listing rates_, jacobian_;
  support::Context context_ = support::make_context();
  support::Vector state_;
  support::Matrix matrix_;
  support::LinearSolver solver_;
};

}  // namespace

OracleRun run_oracle(const Problem& problem, double rtol, double atol, double parameter,
                     bool by_differences) {
  Oracle oracle(problem, parameter);
  return problem.model.has_mass_matrix() ? oracle.run_ida(rtol, atol, by_differences)
                                         : oracle.run_cvode(rtol, atol, by_differences);
}

}  // namespace tests
