// Tells an integrator's calls from a program's own, and finds out how the integrator uses the
// solver.
//
// SUNDIALS does not say who calls a solver, but each integrator keeps to a sequence:
//
//   attaching   SetATimes with its memory. ARKODE gives a mass solver no function with that.
//   Setup       GetType just before it, if the Jacobian is new (CVODE, IDA, KINSOL); or a matrix
//               that has just been copied and summed (CVODE, ARKODE).
//   Solve       SetScalingVectors just before it, and always the same x (all but KINSOL).
//
// A call that does not show these signs counts as the program's own, and gets the full check.
#pragma once

#include <sundials/sundials_linearsolver.h>

#include <memory>
#include <optional>
#include <vector>

#include "direct/caller/integrator_memory.hpp"
#include "matrix/vector_norms.hpp"

namespace sungpu {

class Caller {
 public:
  // Arranges for the integrator's vectors to get this norm. If `model`, a vector of the same kind
  // as theirs, has a norm that the user chose, they get that one instead. Without this call, their
  // norms are left alone.
  void lend_norm(const std::shared_ptr<BlockNorm>& norm, N_Vector model);

  // Setup calls this with the norm of its matrix, which need not be the matrix that lent the
  // current norm.
  void follow_norm(const std::shared_ptr<BlockNorm>& norm);

  // The solver calls each of these from the SUNDIALS operation of the same name.
  void set_a_times(void* memory, SUNATimesFn function);
  void get_type() noexcept { asked_for_type_ = true; }
  void set_scaling_vectors(N_Vector weights) noexcept { weights_ = weights; }
  void initialize() noexcept;

  struct SetupCall {
    bool from_integrator;
    bool announced;   // the integrator called GetType just before
    bool for_newton;  // a Newton iteration will judge the solves
  };
  SetupCall setup(bool is_newton_matrix);

  // Returns whether this Solve comes from an integrator's step. It throws if the integrator would
  // measure its errors by the average norm without having been told to, or if the last Setup was
  // for another integrator.
  bool solve(N_Vector x, N_Vector b);

  bool is_attached() const { return attached_; }

 private:
  void spread_norm();
  void spread_norm_to(const IntegratorMemory& integrator);
  void require_norm(N_Vector weights, N_Vector b);

  VectorNorm norm_;
  std::optional<VectorKind> kind_;
  std::vector<IntegratorMemory> integrators_;  // the last few attached; any may have been freed
  bool attached_ = false, solves_mass_ = false, norm_is_due_ = false;
  bool announces_ = false;

  // What the caller has done since the last Setup or Solve.
  bool asked_for_type_ = false;
  N_Vector weights_ = nullptr;

  // The vectors of an integrator's latest Solve. They are only compared, and never dereferenced.
  N_Vector last_x_ = nullptr, last_b_ = nullptr;
};

}  // namespace sungpu
