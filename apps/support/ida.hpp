// Wraps IDA so that its failures become exceptions. The examples with algebraic equations use it.
#pragma once

#include <memory>

#include <vector>

#include "support/handles.hpp"
#include "support/integrator_errors.hpp"

namespace support {

// A system F(y, y') = 0 that does not depend on time explicitly.
class Dae {
 public:
  virtual ~Dae() = default;
  virtual void residual(N_Vector y, N_Vector slope, N_Vector result) = 0;

  // Computes dF/dy + cj dF/dy'.
  virtual void jacobian(double cj, N_Vector y, SUNMatrix result) = 0;

  // Computes the functions whose roots stop the integration. It is called only if
  // Ida::stop_at_falling_roots has been called.
  virtual void roots(N_Vector /*y*/, double* /*values*/) {}
};

class Ida {
 public:
  // The arguments are not copied, and must outlive this object. `differential` has 1 for
  // differential unknowns and 0 for algebraic ones.
  Ida(Dae& dae, N_Vector y, N_Vector differential, SUNMatrix matrix, SUNLinearSolver solver,
      double relative_tolerance, double absolute_tolerance);
  Ida(const Ida&) = delete;
  Ida& operator=(const Ida&) = delete;
  ~Ida() = default;

  void stop_at_falling_roots(int count);
  std::vector<int> roots_found(int count) const;

  // Restarts IDA at the current time. It keeps the differential unknowns of y, and computes
  // algebraic unknowns and a y' that are consistent with them. `first_interval` is roughly the time
  // to the next output, which IDA uses as its scale of time.
  void restart(double first_interval);

  // Sets the time and y' to zero, so that the next restart begins a new problem.
  void rewind();

  // Integrates to `end` and updates y. Returns false if it stopped at a root instead.
  bool advance_to(double end);
  double time() const { return time_; }

  struct Counts {
    long steps, residuals, factorisations;
  };
  Counts counts() const;  // since the last restart

 private:
  struct Callbacks;
  void check_step(int code) const;

  Dae& dae_;
  N_Vector y_;
  Vector slope_;
  IntegratorErrors errors_;
  std::shared_ptr<void> memory_;
  double time_ = 0;
};

}  // namespace support
