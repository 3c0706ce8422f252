// Telling an integrator's calls from a program's own, and what kind of integrator it is.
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
  // The integrator's vectors are to have this norm, unless one of them has kept another. `model` is
  // of their kind. Without this call, their norms are left alone.
  void lend_norm(const std::shared_ptr<BlockNorm>& norm, N_Vector model);

  // For a Setup, whose matrix may be another than that norm's.
  void follow_norm(const std::shared_ptr<BlockNorm>& norm);

  // These follow the operations of the same names.
  void set_a_times(void* memory, SUNATimesFn function);
  void get_type() noexcept { asked_for_type_ = true; }
  void set_scaling_vectors(N_Vector weights) noexcept { weights_ = weights; }
  void initialize() noexcept;

  struct SetupCall {
    bool from_integrator;
    bool announced;   // by GetType
    bool for_newton;  // an iteration will judge the solves
  };
  SetupCall setup(bool is_newton_matrix);

  // Returns whether an integrator's step calls. It throws if that would measure its errors by the
  // average, or if the last Setup was another integrator's.
  bool solve(N_Vector x, N_Vector b);

  bool is_attached() const { return attached_; }

 private:
  void spread_norm();
  void spread_norm_to(const IntegratorMemory& integrator);
  void require_norm(N_Vector weights, N_Vector b);

  VectorNorm norm_;
  std::optional<VectorKind> kind_;
  std::vector<IntegratorMemory> integrators_;  // the last few; any may have been freed
  bool attached_ = false, solves_mass_ = false, norm_is_due_ = false;
  bool announces_ = false;

  // Since the last Setup or Solve.
  bool asked_for_type_ = false;
  N_Vector weights_ = nullptr;

  // Of the Solves since the last Setup. They are compared, but never followed.
  N_Vector last_x_ = nullptr, last_b_ = nullptr;
};

}  // namespace sungpu
