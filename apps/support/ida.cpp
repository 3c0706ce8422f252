#include "support/ida.hpp"

#include <ida/ida.h>

#include <stdexcept>

namespace support {

struct Ida::Callbacks {
  template <class Work>
  static int guarded(void* self, const Work& work) {
    Ida& ida = *static_cast<Ida*>(self);
    return ida.errors_.guard(-1, [&] {
      work(ida.dae_);
      return 0;
    });
  }

  static int residual(sunrealtype /*t*/, N_Vector y, N_Vector slope, N_Vector result, void* self) {
    return guarded(self, [&](Dae& dae) { dae.residual(y, slope, result); });
  }

  static int jacobian(sunrealtype /*t*/, sunrealtype cj, N_Vector y, N_Vector /*slope*/,
                      N_Vector /*residual*/, SUNMatrix result, void* self, N_Vector /*scratch1*/,
                      N_Vector /*scratch2*/, N_Vector /*scratch3*/) {
    return guarded(self, [&](Dae& dae) { dae.jacobian(cj, y, result); });
  }

  static int roots(sunrealtype /*t*/, N_Vector y, N_Vector /*slope*/, sunrealtype* values,
                   void* self) {
    return guarded(self, [&](Dae& dae) { dae.roots(y, values); });
  }
};

Ida::Ida(Dae& dae, N_Vector y, N_Vector differential, SUNMatrix matrix, SUNLinearSolver solver,
         double relative_tolerance, double absolute_tolerance)
    : dae_(dae),
      y_(y),
      slope_(own(N_VClone(y), "a vector")),
      errors_(y->sunctx),
      memory_(IDACreate(y->sunctx), [](void* memory) { IDAFree(&memory); }) {
  void* ida = memory_.get();
  check(ida == nullptr ? -1 : 0, "create IDA");
#if SUNDIALS_VERSION_MAJOR < 7
  check(IDASetErrHandlerFn(ida, IntegratorErrors::keep, &errors_), "set an error handler");
#endif
  N_VConst(0, slope_.get());
  check(IDAInit(ida, Callbacks::residual, 0, y, slope_.get()), "allocate IDA's vectors");
  check(IDASetUserData(ida, this), "set IDA's user data");
  check(IDASStolerances(ida, relative_tolerance, absolute_tolerance), "set the tolerances");
  check(IDASetId(ida, differential), "mark the algebraic unknowns");
  check(IDASetMaxNumSteps(ida, 100'000), "allow more steps");
  check(IDASetLinearSolver(ida, solver, matrix), "attach the solver");
  check(IDASetJacFn(ida, Callbacks::jacobian), "attach the Jacobian");
}

void Ida::stop_at_falling_roots(int count) {
  std::vector<int> falling(count, -1);
  check(IDARootInit(memory_.get(), count, Callbacks::roots), "attach the root functions");
  check(IDASetRootDirection(memory_.get(), falling.data()), "set the roots' direction");
}

std::vector<int> Ida::roots_found(int count) const {
  std::vector<int> found(count);
  check(IDAGetRootInfo(memory_.get(), found.data()), "read the roots");
  return found;
}

void Ida::restart(double first_interval) {
  check_step(IDAReInit(memory_.get(), time_, y_, slope_.get()));
  check_step(IDACalcIC(memory_.get(), IDA_YA_YDP_INIT, time_ + first_interval));
  check_step(IDAGetConsistentIC(memory_.get(), y_, slope_.get()));
}

void Ida::rewind() {
  time_ = 0;
  N_VConst(0, slope_.get());
}

bool Ida::advance_to(double end) {
  const int code = IDASolve(memory_.get(), end, &time_, y_, slope_.get(), IDA_NORMAL);
  check_step(code);
  return code != IDA_ROOT_RETURN;
}

Ida::Counts Ida::counts() const {
  Counts counts{};
  check(IDAGetNumSteps(memory_.get(), &counts.steps), "count IDA's steps");
  check(IDAGetNumResEvals(memory_.get(), &counts.residuals), "count IDA's residuals");
  check(IDAGetNumLinSolvSetups(memory_.get(), &counts.factorisations), "count IDA's set-ups");
  return counts;
}

void Ida::check_step(int code) const {
  errors_.rethrow();
  if (code < 0)
    throw std::runtime_error("IDA: " + errors_.message() + " " + SUNGpuSparse_LastError());
}

}  // namespace support
