#include "sunlinsol_gpuchol/sundials/driver.hpp"

#include <arkode/arkode_arkstep.h>
#include <sunlinsol/sunlinsol_gpuchol_arkode.h>
#include <sunlinsol/sunlinsol_gpuchol_cvodes.h>
#include <sunlinsol/sunlinsol_gpuchol_idas.h>

#include <array>
#include <utility>

#include "common/decay.hpp"

namespace tests {

using support::check;

Problem robertson(int blocks) {
  using Values = Problem::Values;
  const auto rates = [](double, const Values& y) {
    Values f(y.size());
    for (std::size_t k = 0; k < y.size(); k += 3) {
      f[k] = -0.04 * y[k] + 1e4 * y[k + 1] * y[k + 2];
      f[k + 2] = 3e7 * y[k + 1] * y[k + 1];
      f[k + 1] = -f[k] - f[k + 2];
    }
    return f;
  };
  const auto jacobian = [](double, const Values& y) {
    Values j;
    for (std::size_t k = 0; k < y.size(); k += 3) {
      const double by_second = 1e4 * y[k + 2], by_third = 1e4 * y[k + 1], pairing = 6e7 * y[k + 1];
      j.insert(j.end(),
               {-0.04, by_second, by_third, 0.04, -by_second - pairing, -by_third, 0, pairing, 0});
    }
    return j;
  };
  Values start(std::size_t{3} * blocks);
  for (std::size_t k = 0; k < start.size(); k += 3) start[k] = 1;
  return {full_system(blocks, 3, Values(9)), start, rates, jacobian, 1e-6, 1e-12};
}

std::ostream& operator<<(std::ostream& out, const Route& route) {
  constexpr std::array kPackages{"CVODE", "IDA", "ARKODE"};
  constexpr std::array kAttachments{"plain", "fused", "differences", "fused differences"};
  return out << kPackages.at(static_cast<int>(route.package)) << ", "
             << kAttachments.at(static_cast<int>(route.attachment))
             << (route.solver_before_init ? ", solver first" : "");
}

std::vector<Route> direct_routes() {
  std::vector<Route> routes;
  for (const Package package : {Package::cvode, Package::ida, Package::arkode}) {
    routes.push_back({package, Attachment::plain});
    routes.push_back({package, Attachment::differences});
    if (package == Package::ida) continue;
    routes.push_back({package, Attachment::fused});
    routes.push_back({package, Attachment::fused_differences});
  }
  return routes;
}

Driver::Driver(Problem problem, const Route& route, support::Vector y, SUNMatrix A)
    : problem_(std::move(problem)), package_(route.package), y_(std::move(y)) {
  if (!route.solver_before_init) initialise();
  solver_ = route.make_solver ? route.make_solver(y_.get(), A)
                              : own(SUNLinSol_GpuChol(y_.get(), A, y_->sunctx));
  if (route.solver_before_init) initialise();
  switch (package_) {
    case Package::cvode: attach_to_cvode(route.attachment, A); break;
    case Package::ida: attach_to_ida(route.attachment, A); break;
    case Package::arkode: attach_to_arkode(route.attachment, A); break;
  }
  if (package_ == Package::arkode && route.deduces_slopes) {
    check(ARK(SetDeduceImplicitRhs)(memory(), SUNTRUE));
  }
}

void Driver::initialise() {
  constexpr long kMostSteps = 20'000;
  SUNContext context = y_->sunctx;
  if (package_ == Package::cvode) {
    memory_.reset(CVodeCreate(CV_BDF, context), [](void* memory) { CVodeFree(&memory); });
    check(CVodeInit(memory(), rates, 0, y_.get()));
    check(CVodeSStolerances(memory(), problem_.rtol, problem_.atol));
    check(CVodeSetUserData(memory(), this));
    check(CVodeSetMaxNumSteps(memory(), kMostSteps));
  } else if (package_ == Package::ida) {
    slope_.reset(N_VClone(y_.get()));
    rates(0, y_.get(), slope_.get(), this);
    memory_.reset(IDACreate(context), [](void* memory) { IDAFree(&memory); });
    check(IDAInit(memory(), residual, 0, y_.get(), slope_.get()));
    check(IDASStolerances(memory(), problem_.rtol, problem_.atol));
    check(IDASetUserData(memory(), this));
    check(IDASetMaxNumSteps(memory(), kMostSteps));
  } else {
    memory_.reset(ARKStepCreate(nullptr, rates, 0, y_.get(), context), [](void* memory) {
      ARK(Free)(&memory);
    });
    check(ARK(SStolerances)(memory(), problem_.rtol, problem_.atol));
    check(ARK(SetUserData)(memory(), this));
    check(ARK(SetMaxNumSteps)(memory(), kMostSteps));
  }
}

void Driver::attach_to_cvode(Attachment attachment, SUNMatrix A) const {
  if (attachment == Attachment::fused) {
    check(SUNLinSol_GpuChol_AttachCVode(memory(), solver(), A, jacobian));
  } else if (attachment == Attachment::fused_differences) {
    check(SUNLinSol_GpuChol_AttachCVodeDQ(memory(), solver(), A, rates, nullptr));
  } else {
    check(CVodeSetLinearSolver(memory(), solver(), A));
    check(attachment == Attachment::plain ? CVodeSetJacFn(memory(), jacobian)
                                          : SUNGpuJac_AttachCVode(memory(), A, rates, nullptr));
  }
}

void Driver::attach_to_ida(Attachment attachment, SUNMatrix A) const {
  const IDALsJacFn dae_jacobian = [](double t, double cj, N_Vector y, N_Vector, N_Vector,
                                     SUNMatrix J, void* self, N_Vector, N_Vector, N_Vector) {
    return static_cast<Driver*>(self)->add_jacobian(t, y, -1, cj, J);
  };
  check(IDASetLinearSolver(memory(), solver(), A));
  check(attachment == Attachment::plain ? IDASetJacFn(memory(), dae_jacobian)
                                        : SUNGpuJac_AttachIDA(memory(), A, residual, nullptr));
}

void Driver::attach_to_arkode(Attachment attachment, SUNMatrix A) const {
  if (attachment == Attachment::fused) {
    check(SUNLinSol_GpuChol_AttachARKode(memory(), solver(), A, jacobian));
  } else if (attachment == Attachment::fused_differences) {
    check(SUNLinSol_GpuChol_AttachARKodeDQ(memory(), solver(), A, rates, nullptr));
  } else {
    check(ARK(SetLinearSolver)(memory(), solver(), A));
    check(attachment == Attachment::plain ? ARK(SetJacFn)(memory(), jacobian)
                                          : SUNGpuJac_AttachARKode(memory(), A, rates, nullptr));
  }
}

int Driver::advance(double end) {
  double time = 0;
  if (package_ == Package::cvode) return CVode(memory(), end, y_.get(), &time, CV_NORMAL);
  if (package_ == Package::arkode) return ARK(Evolve)(memory(), end, y_.get(), &time, ARK_NORMAL);
  return IDASolve(memory(), end, &time, y_.get(), slope_.get(), IDA_NORMAL);
}

long Driver::steps() const {
  long steps = 0;
  const std::array getters{CVodeGetNumSteps, IDAGetNumSteps, ARK(GetNumSteps)};
  check(getters.at(static_cast<int>(package_))(memory(), &steps));
  return steps;
}

int Driver::rates(double t, N_Vector y, N_Vector slope, void* self) {
  support::set_values(slope, static_cast<Driver*>(self)->problem_.rates(t, values_of(y)));
  return 0;
}

int Driver::residual(double t, N_Vector y, N_Vector slope, N_Vector result, void* self) {
  rates(t, y, result, self);
  N_VLinearSum(1, slope, -1, result, result);
  return 0;
}

int Driver::jacobian(double t, N_Vector y, N_Vector /*slope*/, SUNMatrix J, void* self,
                     N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
  return static_cast<Driver*>(self)->add_jacobian(t, y, 1, 0, J);
}

int Driver::add_jacobian(double t, N_Vector y, double scale, double shift, SUNMatrix J) const {
  const Problem::Values terms = problem_.jacobian(t, values_of(y));
  Problem::Values sums(terms.size());
  check(SUNMatrix_GpuSparse_GetValues(J, sums.data()));
  for (std::size_t first = 0; first < sums.size(); first += problem_.pattern.nnz()) {
    problem_.pattern.for_each_slot([&](int i, int j, std::size_t k) {
      sums[first + k] += scale * terms[first + k] + (i == j ? shift : 0);
    });
  }
  return SUNMatrix_GpuSparse_SetValues(J, sums.data());
}

}  // namespace tests
