// A Jacobian by forward differences, with one colour of all blocks moved in each evaluation.
#pragma once

#include <memory>

#include "jacobians/difference_kernels.hpp"
#include "jacobians/user_function.hpp"
#include "matrix.hpp"

namespace sungpu {

// Where a Jacobian is wanted. An ODE has no cj and no slope.
struct Point {
  double t, cj;
  N_Vector y, slope;
  N_Vector value;  // of the function there
  void* user_data;
};

// For the function's arguments at other points.
struct Scratch {
  N_Vector y, slope, result;
};

class DifferenceJacobian {
 public:
  // The constraints, in SUNDIALS' code, are copied. They may be null.
  DifferenceJacobian(std::shared_ptr<Structure> structure, UserFunction function,
                     N_Vector constraints);

  // Fills j, unless the function fails: its result is returned. The weights and the step are the
  // integrator's; the weights may be in scratch.result. Collective over an MPIPlusX vector's ranks.
  int evaluate(Matrix& j, const Point& at, N_Vector weights, double step, const Scratch& scratch);

  int colours() const { return colouring_->colours; }
  long evaluations() const { return evaluations_; }

 private:
  double least_increment(const Point& at, N_Vector weights, double step) const;
  void choose_increments(const Point& at, N_Vector weights, double step, double least);
  void move(int colour, double factor, N_Vector from, N_Vector to);
  void take_quotients(int colour, N_Vector base, N_Vector moved, Matrix& j);

  template <class Step>
  void run(const Step& step) const;

  std::shared_ptr<Structure> structure_;
  UserFunction function_;
  Tables<ColouringView> colouring_;
  Buffer<double> increments_, constraints_;

  // A port stages one input, and a step has up to three.
  VectorPort first_, second_, third_;
  long evaluations_ = 0;
};

}  // namespace sungpu
