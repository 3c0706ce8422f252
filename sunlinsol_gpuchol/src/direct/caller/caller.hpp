// Distinguishes an integrator's calls of the solver from a program's direct calls, and finds out
// how the integrator uses the solver. It also gives the integrator's vectors the *worst-block
// norm*: the largest of the blocks' weighted RMS norms, in place of one average over all unknowns.
//
// SUNDIALS does not say who calls a solver, but each integrator keeps to a sequence:
//
//   Attaching   The integrator passes its memory to SetATimes. For a mass-matrix solver, ARKODE
//               passes a null function in that call.
//   Setup       CVODE, IDA and KINSOL call GetType just before Setup if the Jacobian is new. CVODE
//               and ARKODE pass a matrix that has just been through SUNMatCopy and then a sum such
//               as SUNMatScaleAddI.
//   Solve       All integrators except KINSOL call SetScalingVectors just before each Solve, and
//               always pass the same vector x.
//
// A call without these signs counts as the program's own. No Newton iteration is assumed to test
// its solutions, so its factors get the full accuracy check.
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
  // Arranges for the integrator's vectors to use `norm`. `model` is a vector of the same kind as
  // the integrator's. If the user has explicitly given `model` a norm, the integrator's vectors get
  // the user's norm instead. If this function is never called, their norms are left alone.
  void lend_norm(const std::shared_ptr<BlockNorm>& norm, N_Vector model);

  // Switches the integrator's vectors to `norm`. Setup calls this with the norm of its matrix,
  // because that matrix may differ from the one whose norm was passed to lend_norm().
  void follow_norm(const std::shared_ptr<BlockNorm>& norm);

  // The solver calls each of these from the SUNDIALS operation of the same name.
  void set_a_times(void* memory, SUNATimesFn function);
  void get_type() noexcept { asked_for_type_ = true; }
  void set_scaling_vectors(N_Vector weights) noexcept { weights_ = weights; }
  void initialize() noexcept;

  struct SetupCall {
    bool from_integrator;
    bool announced;   // the integrator called SUNLinSolGetType just before this Setup
    bool for_newton;  // a Newton iteration will test the solutions for convergence
  };
  SetupCall setup(bool is_newton_matrix);

  // Returns whether this Solve comes from an integrator's time step. It throws in two cases. One is
  // that the integrator's vectors could not be given the worst-block norm, and the user has not
  // asked for SUNDIALS' average norm. The other is that two integrators share the solver, and the
  // last Setup was for the other one.
  bool solve(N_Vector x, N_Vector b);

  bool is_attached() const { return attached_; }

 private:
  void spread_norm();
  void spread_norm_to(const IntegratorMemory& integrator);
  void require_norm(N_Vector weights, N_Vector b);

  VectorNorm norm_;
  std::optional<VectorKind> kind_;
  // The memories of the last few integrators to which the solver was attached. Any of them may have
  // been freed.
  std::vector<IntegratorMemory> integrators_;
  bool attached_ = false, solves_mass_ = false, norm_is_due_ = false;
  bool announces_ = false;

  // What the caller has done since the last Setup or Solve.
  bool asked_for_type_ = false;
  N_Vector weights_ = nullptr;

  // The vectors of an integrator's latest Solve. They are only compared, and never dereferenced.
  N_Vector last_x_ = nullptr, last_b_ = nullptr;
};

}  // namespace sungpu
